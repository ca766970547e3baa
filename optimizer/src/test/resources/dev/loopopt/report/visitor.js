// Uses the page as a reader would, and leaves what it saw in place of the page, as JSON.
{
  const all = selector => [...document.querySelectorAll(selector)];
  const texts = selector => all(selector).map(node => node.textContent);
  const names = () => all('.place').map(place => place.firstChild.textContent);
  const click = (selector, text) => all(selector).find(node => node.textContent.startsWith(text)).click();
  const type = text => {
    document.querySelector('#search').value = text;
    document.querySelector('#search').dispatchEvent(new Event('input'));
  };

  const seen = {start: names(), chart: texts('#hottest .label'), notes: texts('#notes li')};
  click('th', 'Runs');
  seen.byRuns = names();
  click('th', 'Loop');
  click('th', 'Loop');
  seen.byNameDescending = names();
  type('INTERCHANGE grid');
  seen.searched = names();
  click('#outcomes .bar', 'dependence');
  seen.blocked = names();
  click('.place', 'Grid.relax');
  seen.blockingLine = texts('.line.blocks').map(line => line.trim());
  type('');
  click('#outcomes .bar', 'unsupported');
  click('.place', '');
  seen.hostile = [...texts('.what').slice(1), ...texts('.details p')];
  seen.injected = all('img, b').map(node => node.tagName);
  document.documentElement.textContent = encodeURIComponent(JSON.stringify(seen));
}
