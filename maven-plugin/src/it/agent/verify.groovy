def log = new File(basedir, 'build.log').readLines()
def argLine = log.findAll { it.contains('argLine set to') }.last()

assert argLine.count('loopopt-agent-') == 1 && argLine.contains('org.jacoco.agent')
assert log.any { it.contains('Tests run: 1, Failures: 0') }
assert log.any { it.contains('loopopt:optimize') }
assert new File(basedir, 'target/jacoco.exec').length() > 0
assert new File(basedir, 'target/loopopt/agent.txt').text.contains('shop.Stock#units:6')
assert new File(basedir, 'target/loopopt/agent.html').text.contains('int shelf : shelves')
