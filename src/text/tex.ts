import { applyRules, type Rule, table } from './rules.js';
import type { Traced } from './traced.js';

const SIGNS = table(`
  times|cdot=×, div=÷, pm=±, approx=≈, sim=~, neq|ne=≠, leq|le=≤, geq|ge=≥, lt=<, gt=>, infty=∞, sqrt=√, degree=°
  to|rightarrow|Rightarrow|implies=→, dots|ldots|cdots=…, sum=∑, int=∫, in=∈, left|right|quad|qquad|displaystyle
  alpha=α, beta=β, gamma=γ, delta=δ, Delta=Δ, epsilon=ε, theta=θ, lambda=λ, mu=μ, pi=π, rho=ρ, sigma=σ, Sigma=Σ, tau=τ
  phi=φ, omega=ω, Omega=Ω, sin=sin, cos=cos, tan=tan, log=log, ln=ln`);

const ARGUMENT = String.raw`\{((?:[^{}]|\{[^{}]{0,40}\}){1,80})\}`;

const TEX: Rule[] = [
  [/\\[()[\]]|\$\$(?!\$)(?<!\$\$\$)/g, ' '],
  // One that begins with a digit could be two prices, unless it holds a sign and no word.
  [
    /(?<![\w$])\$(?=[-\w\\(])([^$\n]{1,200})(?<![ (/+=-])\$(?![\w$])/g,
    (_, formula) =>
      /^[A-Za-z]|\\/.test(formula) || (/[=^+]|^[\d.]+[a-z]?$/.test(formula) && !/[a-z]{4}/.test(formula))
        ? formula
        : undefined,
  ],
  [/\\(?:text(?:bf|it)?|math(?:rm|bf|bb|cal)|operatorname|boxed|vec)\{([^{}]{0,200})\}/g, '$1'],
  [/(?<=\d)\{,\}(?=\d)/g, ','],
  [/\^\{?\\circ\b\}?/g, '°'],
  [
    new RegExp(String.raw`\\[dt]?frac${ARGUMENT}${ARGUMENT}`, 'g'),
    (_, top, bottom) => (/^\d+$/.test(top + bottom) ? ` ${top}/${bottom}` : ` ${top} ÷ ${bottom} `),
  ],
  [/\\sqrt\{([^{}]{1,80})\}/g, '√$1'],
  [/\^\{(-?\w{1,8})\}/g, '^$1'],
  [/(?<=[A-Za-z])_\{(\w{1,8})\}/g, '_$1'],
  [/\\[,;]|\\(?=\$\d)/g, ' '],
  // A path on Windows has backslashes too.
  [
    /\\(?<!:\\|(?::|\\\\)[\w\\]{1,80}\\)([A-Za-z]{2,12})(?![A-Za-z])/g,
    ({ after }, name) => (SIGNS.has(name) ? `${SIGNS.get(name) ?? ''}${/^[\\\d]/.test(after) ? ' ' : ''}` : undefined),
  ],
];

/** Turns formulas, as language models write them, into the signs that they stand for. */
export const withoutTex = (text: Traced) => (/[\\{]|\S\$/.test(text.text) ? applyRules(text, TEX) : text);
