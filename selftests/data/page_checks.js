// SPDX-License-Identifier: GPL-2.0
// Runs inside a report for report_browser.sh, and writes its findings into the title.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const box = element => element.getBoundingClientRect();
const centre = element => box(element).left + box(element).width / 2;
const faults = [];
const check = (holds, fault) => holds || faults.push(fault);

function luminance(colour) {
	const [r, g, b] = colour.match(/[\d.]+/g).map(value => ((value / 255 + 0.055) / 1.055) ** 2.4);

	return 0.2126 * r + 0.7152 * g + 0.0722 * b;
}

function background(element) {
	const colour = getComputedStyle(element).backgroundColor;

	return colour == 'rgba(0, 0, 0, 0)' ? background(element.parentElement) : colour;
}

function contrast(element) {
	const ink = getComputedStyle(element)[element instanceof SVGElement ? 'fill' : 'color'];
	const [a, b] = [ink, background(element)].map(colour => luminance(colour) + 0.05);

	return Math.max(a / b, b / a);
}

function checkPlot(plot) {
	const labels = all('.axes text', plot).filter(label => box(label).width);
	const frame = box(plot);
	const overlap = (a, b) =>
		a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

	for (const element of [...labels, ...all('circle', plot)]) {
		const own = box(element);

		check(own.left >= frame.left && own.right <= frame.right && own.top >= frame.top &&
		      own.bottom <= frame.bottom, `${element.textContent} is outside its chart`);
	}
	labels.forEach((label, i) => {
		check(box(label).height >= 10, `label ${label.textContent} is too small`);
		check(!labels.slice(i + 1).some(other => overlap(box(label), box(other))),
		      `label ${label.textContent} overlaps another`);
	});
	for (const curve of all('.curve', plot)) {
		const points = all('circle', curve.closest('g')).map(centre);

		check(Math.abs(box(curve).right - Math.max(...points)) < 2, 'a curve misses its points');
	}
}

// The figures of layouts.json are known, so its geometry is too.
function checkLayouts() {
	const [first, , , last] = all('#result1 circle').map(centre);
	const level = (centre(all('#result1 .mark line')[0]) - first) / (last - first);
	const [long, short] = all('#result4 .bar').map(bar => box(bar).width);
	const [send, , other] = all('#result6 .boxes span').map(span => box(span).width);

	check(Math.abs(level - 1 / Math.log2(879 * 64)) < 0.005, 'the level is misplaced');
	check(all('#result1 circle.unstable').length == 1, 'the unstable point is not marked');
	check(new Set(all('#result2 td[title]').map(background)).size == 4, 'cells lack shades');
	check(all('#result3 .heatmap rect').length == 24, 'the sparse heatmap lacks cells');
	check(Math.abs(long / short - 2) < 0.05, 'bars are out of proportion');
	check(Math.abs(send / other - 3) < 0.05, 'phases are out of proportion');
	check(all('header p')[0].textContent.includes('<img src=x'), 'the host name is not shown');
}

const dark = luminance(background(document.body)) < 0.1;

all('details').forEach(details => details.open = true);
check(document.documentElement.scrollWidth <= innerWidth, 'the page scrolls sideways');
check(all('script').length == 1 && !all('img, [src], link').length, 'text became markup');
check(all('.curve').length, 'there is no curve');
for (const element of all('td, th, p, dd, h2, summary, text, .boxes span'))
	check(!element.textContent || contrast(element) >= 3.5, `${element.textContent} is faint`);
all('.plot').forEach(checkPlot);
if (location.pathname.endsWith('layouts.html'))
	checkLayouts();
document.title = `${innerWidth} ${dark ? 'dark' : 'light'}: ${faults.join('; ') || 'sound'}`;
