def read = { new File(basedir, it).getText('ISO-8859-1') }
def log = read('build.log')

assert log.contains('Tests run: 1, Failures: 0')
assert !log.contains('not marked as thread-safe')
assert log.count('All classes are up to date') == 2

assert read('library/target/classes/shop/Prices.class').contains('loopopt')
assert !read('application/target/classes/shop/app/Sales.class').contains('loopopt')
assert read('library/target/loopopt/build.txt').contains('shop.Prices#totals:7: applied')
assert read('library/target/loopopt/build.html').contains('orders[order][item]')
