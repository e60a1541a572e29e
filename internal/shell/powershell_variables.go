package shell

import (
	"runtime"
	"strconv"
	"strings"

	"bailiff/internal/shell/pwsh"
)

// unscoped returns a variable's name without its scope, and whether that scope outlasts a function.
func unscoped(name string) (string, bool) {
	scope, rest, _ := strings.Cut(name, ":")
	if listed("script global local private using variable", scope) && rest != "" {
		return rest, scope == "script" || scope == "global"
	}
	return name, false
}

func (p *powerShell) variableNamed(name string) object {
	name, _ = unscoped(name)
	if variable, ok := strings.CutPrefix(name, "env:"); ok {
		return p.environment(strings.ToUpper(variable))
	}
	switch name {
	case "true", "false":
		return truthObject(truthOf(name == "true"))
	case "null":
		return object{}
	case "home", "pwd":
		return textObject(p.value(strings.ToUpper(name)))
	case "?":
		return object{Value: pwsh.Unknown(), status: p.sh.last, trueIfPassed: true}
	case "psitem":
		name = "_"
	}
	b := p.lookup(p.prefix + name)
	switch {
	case b == nil && listed("_ matches profile pshome psscriptroot pscommandpath pid args input "+lastExitCode, name):
		return textObject(Unknown)
	case b == nil: // an earlier call may have set it, in a shell that stays open
		return object{Value: pwsh.Unknown(), unset: name}
	case name == lastExitCode:
		return object{Value: pwsh.Unknown(), status: b.status}
	}
	return object{Value: pwsh.Value{Items: b.values, List: b.array}, contents: p.carry(b.contents), status: b.status}
}

// environment returns a variable of the environment. Windows always sets some, and nearly always to the same.
func (p *powerShell) environment(name string) object {
	values, seen := p.values(name)
	o := object{Value: pwsh.Value{Items: values}}
	if b := p.lookup(name); b != nil {
		o.contents = p.carry(b.contents)
	} else if !seen {
		o.contents = p.inheritedValue(name)
	}
	switch {
	case seen:
	case runtime.GOOS != "windows":
		o.unset = name
	case name == "APPDATA":
		return textObject(p.value("HOME") + `\AppData\Roaming`)
	case name == "LOCALAPPDATA":
		return textObject(p.value("HOME") + `\AppData\Local`)
	case name == "TEMP" || name == "TMP":
		return textObject(p.value("HOME") + `\AppData\Local\Temp`)
	case name == "SYSTEMROOT" || name == "WINDIR":
		return textObject(`C:\Windows`)
	case !listed("USERNAME COMPUTERNAME PROGRAMFILES PROGRAMFILES(X86) PROGRAMDATA SYSTEMDRIVE HOMEDRIVE HOMEPATH PUBLIC", name):
		o.unset = name
	}
	return o
}

func (p *powerShell) setVariable(name string, o object) {
	name, shared := unscoped(name)
	if shared {
		p.shared[name] = true
	}
	b := binding{name: p.prefix + name, values: o.Items, array: o.List, contents: o.contents}
	if !o.trueIfPassed {
		b.status = o.status
	}
	if variable, ok := strings.CutPrefix(name, "env:"); ok {
		b.name, b.values = strings.ToUpper(variable), []string{o.Text()}
	}
	p.bind(b)
}

// noteExitCode says which commands $LASTEXITCODE speaks for from here on.
// Its value differs each time, so that it speaks for none after a choice between two.
func (p *powerShell) noteExitCode(ok *passed) {
	p.bind(binding{name: p.prefix + lastExitCode, values: []string{strconv.Itoa(len(p.e.Commands))}, status: ok})
}

func (p *powerShell) assignment(n *pwsh.Assign) (object, result) {
	value, r := p.outcomeOf([]pwsh.Node{n.Value})
	if n.Operator != "=" {
		value = p.operate(strings.TrimSuffix(n.Operator, "="), p.evaluate(n.Target), value)
	}
	p.assignTo(n.Target, value)
	return value, result{ok: r.ok}
}

func (p *powerShell) assignTo(target pwsh.Node, value object) {
	if !p.deeper() {
		return
	}
	switch target := target.(type) {
	case *pwsh.Variable:
		if strings.ContainsAny(target.Name, `\/`) { // ${C:\file} is that file's text
			p.modify(windowsPath(target.Name))
		}
		p.setVariable(target.Name, value) // $HOME cannot be set, and is never looked up
	case *pwsh.Operation: // with a type in front
		value.List = value.List || strings.HasSuffix(target.Operator, "[]]") || target.Operator == "[array]"
		p.assignTo(target.Right, value)
	case *pwsh.List:
		for _, item := range target.Items {
			p.assignTo(item, object{Value: pwsh.Unknown(), contents: value.contents})
		}
	case *pwsh.Index:
		p.evaluate(target.At)
		p.change(target.Of, value)
	case *pwsh.Member:
		if target.Name == "currentdirectory" {
			p.startDir = p.folder(windowsPath(value.Text()))
		}
		p.change(target.Of, value)
	}
	p.nesting--
}

// change notes that a part of something is set. For a file that is one of its attributes.
func (p *powerShell) change(whole pwsh.Node, value object) {
	old := p.evaluate(whole)
	if len(old.Items) > 0 && p.files[old.Items[0]] {
		for _, file := range old.Items {
			p.write(file, Write{Kind: Attributes}, follow)
		}
		return
	}
	p.assignTo(whole, object{Value: pwsh.Unknown(), contents: old.alsoFrom(value).contents})
}
