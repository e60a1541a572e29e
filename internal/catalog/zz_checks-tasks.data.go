// Code generated from data/checks-tasks.toml. DO NOT EDIT.

//go:build !nodata

package catalog

func fillChecksTasks(name string, p *Program) {
	switch name {
	case ".", ":", "[", "[[", "ag", "apply_patch", "awk", "bailiff", "basename", "bat", "cat", "cd", "chmod", "cmp", "column", "comm", "command", "cp", "cut", "date", "df", "diff", "dirname", "du", "echo", "egrep", "env", "exit", "export", "false", "fd", "fgrep", "file", "find", "gh", "git", "glab", "grep", "head", "jq", "kill", "less", "ln", "local", "ls", "mkdir", "mktemp", "mv", "nl", "patch", "perl", "pgrep", "popd", "printenv", "printf", "ps", "pushd", "pwd", "read", "readlink", "realpath", "return", "rg", "rm", "rmdir", "sed", "seq", "set", "sleep", "sort", "source", "stat", "tail", "tee", "test", "touch", "tr", "trap", "tree", "true", "type", "uniq", "unset", "wait", "wc", "which", "xargs", "yq":
		p.exists = true
		p.Idle = true
	case "aider", "claude", "claude-code", "codex", "copilot", "gemini", "gemini-cli", "opencode", "qwen", "tmux":
		p.exists = true
		p.May = "tests build lint types commit push pull-request merge deploy publish ci"
	case "ant", "earthly", "fastlane", "hatch", "invoke", "just", "lein", "lerna", "mage", "mise", "mix", "moon", "nx", "pdm", "pixi", "poe", "rake", "rush", "sbt", "task", "turbo":
		p.exists = true
		p.TaskRunner = "targets"
	case "bun", "deno", "npm", "pnpm", "yarn":
		p.exists = true
		p.Source = "js"
		p.TaskRunner = "script"
	case "composer":
		p.exists = true
		p.Source = "php"
		p.TaskRunner = "script"
	case "gradle", "mvn":
		p.exists = true
		p.Source = "jvm"
		p.TaskRunner = "goals"
	case "make", "ninja", "xcodebuild":
		p.exists = true
		p.Does = "build"
		p.TaskRunner = "targets"
	case "nox", "tox":
		p.exists = true
		p.TaskRunner = "sessions"
	}
}

var signsChecksTasks = []Signed{
	{Signs: Signs{Prints: []Line{
		{Pattern: "Error: no test specified", Means: "nothing", Of: "tests"},
		{Pattern: "sh: *not found$", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "npm error Lifecycle script * failed", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "npm error Missing script", Means: "may-have-failed", Of: "tests build lint types deploy"},
		{Pattern: "npm ERR! Missing script", Means: "may-have-failed", Of: "tests build lint types deploy"}}}, Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "error Command failed with exit code", Means: "may-have-failed", Of: "tests build lint types"}}}, Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "ELIFECYCLE", Means: "may-have-failed", Of: "tests build lint types"}}}, Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "error: script \"*\" exited with code", Means: "may-have-failed", Of: "tests build lint types"}}}, Source: "js"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Tests run: *Time elapsed", Means: "started", Of: "tests"},
		{Pattern: "Tests run: #", Means: "counts", Of: "tests"},
		{Pattern: "No tests to run", Means: "nothing", Of: "tests"},
		{Pattern: "COMPILATION ERROR", Means: "may-have-failed", Of: "tests build"},
		{Pattern: "BUILD SUCCESS", Means: "passed", Of: "build"},
		{Pattern: "BUILD FAIL", Means: "may-have-failed", Of: "tests build lint types"}}}, Source: "jvm"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# tests completed", Means: "counts", Of: "tests"},
		{Pattern: "> Task *:test NO-SOURCE", Means: "nothing", Of: "tests"},
		{Pattern: "> Task *:test FAILED", Means: "failed", Of: "tests"},
		{Pattern: "> Task *:test$", Means: "passed", Of: "tests"},
		{Pattern: "> Task *:test UP-TO-DATE", Means: "passed", Of: "tests"},
		{Pattern: "> Task *:test FROM-CACHE", Means: "passed", Of: "tests"},
		{Pattern: "> Task *Test$", Means: "passed", Of: "tests"},
		{Pattern: "> Task *Test UP-TO-DATE", Means: "passed", Of: "tests"},
		{Pattern: "> Task *Test FROM-CACHE", Means: "passed", Of: "tests"},
		{Pattern: "> Task *Test FAILED", Means: "failed", Of: "tests"}}}, Source: "jvm"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "ninja: build stopped", Means: "may-have-failed", Of: "tests build"}}}, Does: "build"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "make: *] Error #$", Means: "may-have-failed", Of: "tests build lint types deploy publish"},
		{Pattern: "make[#]: *] Error #$", Means: "may-have-failed", Of: "tests build lint types deploy publish"}}}, Does: "build"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "* BUILD SUCCEEDED ", Means: "passed", Of: "build", Key: "** "},
		{Pattern: "* BUILD FAILED ", Means: "may-have-failed", Of: "tests build", Key: "** "},
		{Pattern: "* TEST SUCCEEDED ", Means: "one-passed", Of: "tests", Source: "swift", Key: "** "},
		{Pattern: "* TEST FAILED ", Means: "failed", Of: "tests", Source: "swift", Key: "** "}}}, Does: "build"},
	{Signs: Signs{Prints: []Line{
		{Pattern: "nox > Session * failed", Means: "may-have-failed", Of: "tests build lint types"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "py*: FAIL code #", Means: "may-have-failed", Of: "tests", Source: "python"},
		{Pattern: "evaluation failed :(", Means: "may-have-failed", Of: "tests", Source: "python"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "ERROR  run failed: ", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "Tasks: *# successful, # total", Means: "all-of", Of: "tests build lint types"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "NX *Running target* failed", Means: "may-have-failed", Of: "tests build lint types"},
		{Pattern: "NX *Successfully ran target", Means: "passed", Of: "tests build lint types"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "Tests: succeeded #, failed 0", Means: "passed", Of: "tests", Source: "jvm"},
		{Pattern: "Tests: succeeded #, failed ", Means: "failed", Of: "tests", Source: "jvm"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "# failures, # errors.", Means: "counts", Of: "tests"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "error: Recipe * failed", Means: "may-have-failed", Of: "tests build lint types deploy publish"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "task: Failed to run task", Means: "may-have-failed", Of: "tests build lint types deploy publish"}}}},
	{Signs: Signs{Prints: []Line{
		{Pattern: "rake aborted!", Means: "may-have-failed", Of: "tests build lint types deploy publish"}}}},
}
