// Written by `bailiff init`, and removed by `bailiff uninstall`.
// It passes what happens in OpenCode to Bailiff's hook, which decides everything.
import { spawn, spawnSync } from "node:child_process"
import { existsSync } from "node:fs"
import { homedir } from "node:os"
import { join } from "node:path"

const PROGRAM = "bailiff-hook"
const TIMEOUT_MS = 30_000

/**
 * A project's copy of this file names no program. It runs the user's own bailiff-hook, or else the bailiff on the PATH.
 * @type {(event: string) => [string, string[], {env?: NodeJS.ProcessEnv, timeout: number, windowsHide: true}]}
 */
const commandFor = (event) => {
  const options = /** @type {const} */ ({ timeout: TIMEOUT_MS, windowsHide: true })
  if (PROGRAM) return [PROGRAM, ["opencode", event], options]
  const own = join(homedir(), ".bailiff", "bin", `bailiff-hook${process.platform === "win32" ? ".exe" : ""}`)
  const inProject = { ...options, env: { ...process.env, BAILIFF_HOOKS: "project" } }
  return existsSync(own) ? [own, ["opencode", event], inProject] : ["bailiff", ["hook", "opencode", event], inProject]
}

/**
 * @typedef {{refuse?: string, context?: string, operator?: string}} Answer
 * @typedef {object} Agent A session, or a subagent within one.
 * @property {{session_id: string, agent_id?: string, agent_type?: string}} who
 * @property {string} terms What the hook said as it began. It stays in the system prompt.
 * @property {{agent?: string, model?: {providerID: string, modelID: string}}} speaker Who answers a reply that is sent back.
 * @property {string} sentBack The reason for which its last reply was sent back, if it was.
 * @property {boolean} owesReply
 * @property {{id: string, text: string, callsTools: boolean, over: boolean}} message The one that the model is writing.
 */

/** @param {{client: any, directory: string}} opencode */
export const Bailiff = async ({ client, directory }) => {
  /** @type {Map<string, Promise<Agent>>} */
  const starting = new Map()
  /** @type {Map<string, Agent>} */
  const agents = new Map()
  /** @type {Set<string>} The calls that were let through and have not ended. */
  const running = new Set()
  /** @type {Set<Promise<unknown>>} Work that an event began. OpenCode does not wait for it. */
  const pending = new Set()
  let warned = false

  /** @param {Promise<unknown>} work */
  const track = (work) => {
    const settled = work.catch(() => {}).finally(() => pending.delete(settled))
    pending.add(settled)
  }

  /** @param {string} message */
  const show = (message) => void client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {})

  /** @type {(agent: Agent, more: object) => string} */
  const payload = (agent, more) =>
    JSON.stringify({ ...agent.who, cwd: directory, pid: process.pid, model: agent.speaker.model?.modelID, ...more })

  /**
   * If the hook did not run, the session goes on, and the person is told once.
   * @type {(status: number | null, printed: string) => Answer}
   */
  const read = (status, printed) => {
    /** @type {Answer} */
    let answer = {}
    if (status === 0) answer = JSON.parse(printed || "{}")
    else if (!warned) answer.operator = "Bailiff's hook did not run, so this session is not guarded. Run `bailiff doctor`."
    warned ||= status !== 0
    if (answer.operator) show(answer.operator)
    return answer
  }

  /** @type {(event: string, agent: Agent, more?: object) => Promise<Answer>} */
  const ask = async (event, agent, more = {}) => {
    const [program, args, options] = commandFor(event)
    const hook = spawn(program, args, { ...options, stdio: ["pipe", "pipe", "ignore"] })
    let printed = ""
    hook.stdout.setEncoding("utf8").on("data", (text) => (printed += text))
    hook.stdin.on("error", () => {}).end(payload(agent, more))
    const status = await new Promise((resolve) => hook.on("error", () => resolve(null)).on("close", resolve))
    return read(status, printed)
  }

  /** @type {(event: string, agent: Agent, more: object) => Answer} */
  const askAtOnce = (event, agent, more) => {
    const input = payload(agent, more)
    const [program, args, options] = commandFor(event)
    const hook = spawnSync(program, args, { ...options, input, encoding: "utf8" })
    return read(hook.status, hook.stdout)
  }

  /** @type {(id: string, speaker: Agent["speaker"]) => Promise<Agent>} */
  const start = async (id, speaker) => {
    const session = (await client.session.get({ path: { id } })).data ?? {}
    const parent = session.parentID ? await agentOf(session.parentID) : undefined
    const who = parent ? { session_id: parent.who.session_id, agent_id: id, agent_type: session.agent } : { session_id: id }
    const message = { id: "", text: "", callsTools: false, over: true }
    const agent = { who, terms: "", speaker, sentBack: "", owesReply: false, message }
    const source = session.tokens?.output > 0 ? "resume" : "startup"
    agent.terms = (await ask(parent ? "helperStart" : "start", agent, { source })).context ?? ""
    agents.set(id, agent)
    return agent
  }

  /** @type {(id: string, speaker?: Agent["speaker"]) => Promise<Agent>} */
  const agentOf = (id, speaker = {}) => {
    const agent = starting.get(id) ?? start(id, speaker)
    starting.set(id, agent)
    return agent
  }

  /** @type {(agent: Agent, id: string) => Agent["message"]} */
  const messageOf = (agent, id) => {
    if (agent.message.id !== id) agent.message = { id, text: "", callsTools: false, over: false }
    return agent.message
  }

  /**
   * OpenCode has no hook for the end of a turn. It does call listeners before it goes on, so
   * a reason that is sent without yielding is there when it looks for more to answer.
   * @type {(agent: Agent, info: any) => void}
   */
  const onMessage = (agent, info) => {
    if (info.role !== "assistant" || info.summary || !info.finish || ["tool-calls", "unknown"].includes(info.finish)) return
    if (info.id !== agent.message.id || agent.message.over || agent.message.callsTools) return
    agent.message.over = true
    agent.owesReply = false
    const reply = { last_assistant_message: agent.message.text, stop_hook_active: agent.sentBack !== "" }
    const { refuse } = askAtOnce(agent.who.agent_id ? "helperStop" : "stop", agent, reply)
    if (!refuse) return
    agent.sentBack = refuse
    track(client.session.prompt({ path: { id: info.sessionID }, body: { ...agent.speaker, parts: [{ type: "text", text: refuse }] } }))
  }

  /** @type {(agent: Agent, part: any) => void} */
  const onPart = (agent, part) => {
    if (part.type === "step-start") messageOf(agent, part.messageID)
    if (part.type !== "tool") return
    if (part.messageID === agent.message.id && !part.metadata?.providerExecuted) agent.message.callsTools = true
    // A call that fails has no after-hook.
    if (part.state.status === "error" && running.delete(part.callID)) {
      track(ask("after", agent, { tool_name: part.tool, tool_use_id: part.callID, tool_input: part.state.input, error: part.state.error }))
    }
  }

  return {
    /** @type {(input: any, output: any) => Promise<void>} */
    "chat.message": async ({ sessionID }, { message, parts }) => {
      const typed = parts.filter((/** @type {any} */ part) => part.type === "text" && !part.synthetic)
      const prompt = typed.map((/** @type {any} */ part) => part.text).join("\n")
      if (prompt !== "" && prompt === agents.get(sessionID)?.sentBack) return
      const speaker = { agent: message.agent, model: message.model }
      const agent = await agentOf(sessionID, speaker)
      Object.assign(agent, { speaker, sentBack: "", owesReply: true })
      if (agent.who.agent_id || prompt === "") return
      const { context } = await ask("prompt", agent, { prompt })
      if (context) parts.push({ ...typed[0], id: `${parts.at(-1).id}b`, text: context, synthetic: true })
    },

    /** @type {(input: any, output: any) => Promise<void>} */
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      const terms = agents.get(sessionID)?.terms
      // Some servers take only one system message.
      if (terms) system.push(`${system.pop() ?? ""}\n\n${terms}`)
    },

    /** @type {(input: any, output: any) => Promise<void>} */
    "tool.execute.before": async ({ sessionID, tool, callID }, { args }) => {
      const { refuse } = await ask("before", await agentOf(sessionID), { tool_name: tool, tool_use_id: callID, tool_input: args ?? {} })
      if (refuse) throw new Error(refuse)
      running.add(callID)
    },

    /** @type {(input: any, output: any) => Promise<void>} */
    "tool.execute.after": async ({ sessionID, tool, callID, args }, result) => {
      running.delete(callID)
      const { exit, truncated } = result?.metadata ?? {}
      const response = { output: result?.output ?? result?.content, metadata: { exit, truncated } }
      const call = { tool_name: tool, tool_use_id: callID, tool_input: args ?? {}, tool_response: response }
      const { context } = await ask("after", await agentOf(sessionID), call)
      if (context && typeof result?.output === "string") result.output += `\n\n${context}`
      else if (context) result?.content?.push({ type: "text", text: context }) // an MCP tool's
    },

    /** @type {(input: any, output: any) => Promise<void>} */
    "experimental.text.complete": async ({ sessionID, messageID }, { text }) => {
      const message = messageOf(await agentOf(sessionID), messageID)
      message.text = `${message.text}\n${text}`.trim()
    },

    /** @type {(input: any) => Promise<void>} */
    event: async ({ event: { type, properties } }) => {
      const agent = agents.get(properties?.sessionID ?? properties?.info?.sessionID ?? properties?.part?.sessionID)
      if (!agent) return
      if (type === "message.updated") onMessage(agent, properties.info)
      if (type === "message.part.updated") onPart(agent, properties.part)
      if (type === "session.idle" && agent.owesReply && !agent.who.agent_id) {
        agent.owesReply = false
        track(ask("interrupt", agent))
      }
    },

    dispose: async () => {
      await Promise.all(pending)
      for (const agent of agents.values()) {
        if (!agent.who.agent_id) await ask("end", agent, { reason: "exit" })
      }
    },
  }
}
