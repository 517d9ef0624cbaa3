import {element} from './dom.js';

const SVG = 'http://www.w3.org/2000/svg';
const clock = time => new Date(time).toLocaleTimeString([], {timeStyle: 'medium'});

/** A line through the points, from zero up to the top. A point without a value leaves a gap. */
export function chart(caption, headline, points, top, topLabel) {
  const svg = document.createElementNS(SVG, 'svg');
  const path = document.createElementNS(SVG, 'path');
  const x = index => 100 * index / points.length;
  path.setAttribute('d', points.map(({value}, index) => value === null ? ''
    : `${index > 0 && points[index - 1].value !== null ? 'L' : 'M'}${x(index)},${100 - 100 * value / top}H${x(index + 1)}`).join(''));
  svg.setAttribute('viewBox', '0 0 100 100');
  svg.setAttribute('preserveAspectRatio', 'none');
  svg.ariaHidden = 'true';
  svg.append(path);
  return element('figure', {},
    element('figcaption', {}, element('strong', {}, headline), caption),
    svg,
    element('small', {}, element('span', {}, points.length ? `since ${clock(points[0].time)}` : ''), element('span', {}, `0 to ${topLabel}`)));
}
