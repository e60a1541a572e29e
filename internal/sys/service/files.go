package service

import (
	"fmt"
	"html"
	"path/filepath"
	"strings"
)

const unit = `[Unit]
Description=Bailiff's Clerk
StartLimitIntervalSec=0

[Service]
User=%s
ExecStart=%s
Restart=always
RestartSec=1
ProtectSystem=strict
ProtectHome=read-only
ReadWritePaths=%s
NoNewPrivileges=yes
CapabilityBoundingSet=
PrivateNetwork=yes
PrivateDevices=yes
RestrictAddressFamilies=AF_UNIX

[Install]
WantedBy=multi-user.target
`

// Without ProcessType, launchd throttles a daemon, and a busy Mac answers after the hook has stopped waiting.
const plist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
	<key>Label</key><string>%s</string>
	<key>UserName</key><string>%s</string>
	<key>ProgramArguments</key><array>%s</array>
	<key>EnvironmentVariables</key><dict><key>HOME</key><string>/var/empty</string></dict>
	<key>KeepAlive</key><true/>
	<key>ProcessType</key><string>Interactive</string>
</dict>
</plist>
`

// File returns the path and text of the file that defines a service to systemd or launchd.
func (m Manager) File(s Service) (path, text string) {
	if m.OS == "darwin" {
		var argv strings.Builder
		for _, arg := range s.Argv {
			argv.WriteString("<string>" + html.EscapeString(arg) + "</string>")
		}
		return filepath.Join(m.Root, "Library", "LaunchDaemons", s.Name+".plist"), fmt.Sprintf(plist, s.Name, s.Account, &argv)
	}
	words := func(all []string) string { return `"` + strings.Join(all, `" "`) + `"` }
	return filepath.Join(m.Root, "etc", "systemd", "system", s.Name+".service"), fmt.Sprintf(unit, s.Account, words(s.Argv), words(s.Writable))
}
