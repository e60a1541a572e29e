#!/usr/bin/env node
// Starts the native program for this platform.
import { spawn } from "node:child_process"
import { createRequire } from "node:module"

const windows = process.platform === "win32"
const platform = `${windows ? "windows" : process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`

/** @type {() => string} */
const findProgram = () => {
  try {
    return createRequire(import.meta.url).resolve(`bailiff-${platform}/bailiff${windows ? ".exe" : ""}`)
  } catch {
    console.error(`error: the package bailiff-${platform} is not installed. Install it beside this one`)
    process.exit(1)
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" })

// The terminal sends Ctrl-C to the program too, and a second one would cut its tidying up short.
process.on("SIGINT", () => {})
process.on("SIGTERM", () => child.kill("SIGTERM"))

child.on("error", (/** @type {NodeJS.ErrnoException} */ error) => {
  console.error(`error: ${error.message}`)
  process.exit(1)
})

child.on("exit", (/** @type {number | null} */ status, /** @type {NodeJS.Signals | null} */ signal) => {
  if (signal === null) process.exit(status)
  process.removeAllListeners(signal)
  process.kill(process.pid, signal)
})
