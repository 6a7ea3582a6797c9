// Saves a picture of each page: node screenshots.mjs FOLDER [light|dark|phone|dark-phone] [FILE TO IMPORT]

import { openSite, tour } from "./site.mjs";

const [folder, look = "light", runs] = process.argv.slice(2);
const dark = { colorScheme: "dark" };
const phone = { viewport: { width: 390, height: 844 } };
const looks = { light: {}, dark, phone, "dark-phone": { ...dark, ...phone } };
const site = await openSite(runs ? { fill: ["import", runs] } : {});
const page = await site.page(looks[look]);
for (const [name, address] of Object.entries(await tour(page))) {
  await page.goto(address);
  const height = Math.min(2000, await page.evaluate(() => document.documentElement.scrollHeight));
  const clip = { x: 0, y: 0, width: page.viewportSize().width, height };
  await page.screenshot({ path: `${folder}/${name}-${look}.png`, fullPage: true, clip });
}
await site.close();
