/** For `node --import`: prints the peak memory to stderr on exit. */
export const REPORT_MEMORY =
  'data:text/javascript,process.on("exit",()=>console.error("rss",process.resourceUsage().maxRSS))';

export const parsePeakMegabytes = (stderr) => Math.round(/rss (\d+)/.exec(stderr)?.[1] / 1024);
