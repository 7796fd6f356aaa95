// The player's pictures. The browser decodes them and cuts out the board, so flipkit needs no decoder on a site.
//
// Corners go clockwise from the board's top left, each as [x, y] in the picture's own pixels.

import { encoded } from "./ask.js";
import { keep, kept, newKey } from "./storage.js";

const BACKDROP_SIDE = 800;

let opened = {}; // the picture that was last used: its key, bitmap and url
let cutOut = {}; // the last backdrop: its name and url

export const urlOf = (key) => (opened.key === key ? opened.url : null);
export const cornersOf = (width, height) => [
  [0, 0],
  [width, 0],
  [width, height],
  [0, height],
];

export async function keepPicture(file) {
  const key = newKey();
  const { width, height } = await decode(key, file).catch(() => {
    throw new Error("That is no picture that this browser can open; give a PNG or JPEG file.");
  });
  await keep(key, { bytes: await file.arrayBuffer(), type: file.type }); // Safari's private windows store no File
  return { key, width, height };
}

async function decode(key, blob) {
  const bitmap = await createImageBitmap(blob);
  URL.revokeObjectURL(opened.url);
  opened = { key, bitmap, url: URL.createObjectURL(blob) };
  return bitmap;
}

// Null if the browser has let the picture go.
export async function bitmapOf(key) {
  if (opened.key === key) return opened.bitmap;
  const file = await kept(key);
  return file ? decode(key, new Blob([file.bytes], { type: file.type })) : null;
}

// The left, top, width and height of the least rectangle around some points.
export function boundsOf(points) {
  const [xs, ys] = [0, 1].map((axis) => points.map((point) => point[axis]));
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  return [left, top, Math.max(...xs) - left, Math.max(...ys) - top];
}

// Where a camera puts the point (u, v) of a square, if it puts the square's corners at these. The formula is from Paul
// Heckbert's "Fundamentals of Texture Mapping and Image Warping" (1989).
export function projection([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
  const [skewX, skewY] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
  const determinant = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
  const g = (skewX * (y3 - y2) - skewY * (x3 - x2)) / determinant;
  const h = (skewY * (x1 - x2) - skewX * (y1 - y2)) / determinant;
  return (u, v) => [
    ((x1 - x0 + g * x1) * u + (x3 - x0 + h * x3) * v + x0) / (g * u + h * v + 1),
    ((y1 - y0 + g * y1) * u + (y3 - y0 + h * y3) * v + y0) / (g * u + h * v + 1),
  ];
}

const penOf = (width, height) => Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");

// What lies within the corners, as it would look from straight ahead, and no more than `side` pixels across.
function straightened(bitmap, corners, side) {
  const [left, top, ...size] = boundsOf(corners);
  const scale = Math.min(1, side / Math.max(...size));
  const [width, height] = size.map((length) => Math.max(1, Math.round(length * scale)));
  const pen = Object.assign(penOf(width, height), { fillStyle: "gray", imageSmoothingQuality: "high" });
  pen.fillRect(0, 0, width, height);
  pen.drawImage(bitmap, left, top, ...size, 0, 0, width, height);
  const [slanted, straight] = [pen.getImageData(0, 0, width, height), new ImageData(width, height)];
  const [from, to] = [slanted, straight].map(({ data }) => new Uint32Array(data.buffer));
  const at = projection(corners.map(([x, y]) => [(x - left) / size[0], (y - top) / size[1]]));
  for (let row = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      const [x, y] = at((column + 0.5) / width, (row + 0.5) / height);
      to[row * width + column] = from[Math.floor(y * height) * width + Math.floor(x * width)];
    }
  }
  return straight;
}

// The fields in which flipkit takes what lies within the corners.
export async function pixelsOf(key, corners, side) {
  const { width, height, data } = straightened(await bitmapOf(key), corners, side);
  return { width, height, data: await encoded(new Blob([data])) };
}

// The address of an image of the board alone; null if the picture is gone.
export async function backdropOf({ key, corners }) {
  const name = JSON.stringify([key, corners]);
  if (cutOut.name === name) return cutOut.url;
  const bitmap = await bitmapOf(key);
  if (!bitmap) return null;
  const pixels = straightened(bitmap, corners, BACKDROP_SIDE);
  const pen = penOf(pixels.width, pixels.height);
  pen.putImageData(pixels, 0, 0);
  return (cutOut = { name, url: pen.canvas.toDataURL() }).url;
}
