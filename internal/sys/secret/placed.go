package secret

import "strings"

// secretReaders mark a command that reads a credential from its input.
var secretReaders = [...]string{
	"-stdin", "--with-token", "sudo -S", "passwd", " login", "secret set", "secret put", "secret create", "env add", "--passphrase-fd",
}

// tool is how a program takes a credential, where no name shows that it is one.
type tool struct {
	flags  string
	joined bool // a flag's value is never a separate word
	last   int  // if it has at least this many operands, the last is the credential
}

// toolNamed returns the tool that a word of a command names, or nil. A subcommand counts as a tool.
func toolNamed(word string) *tool {
	switch word {
	case "curl":
		return &curl
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlsh", "mariadb", "mariadb-dump", "7z", "7za", "rar", "unrar":
		return &joinedP
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "sshpass", "twine", "useradd", "usermod", "cqlsh",
		"cypher-shell", "login": // docker login, helm registry login, az login
		return &smallP
	case "sqlcmd", "bcp", "zip", "unzip", "mosquitto_pub", "mosquitto_sub", "ipmitool":
		return &capitalP
	case "redis-cli", "valkey-cli", "http", "xh":
		return &smallA
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "add-generic-password", "add-internet-password":
		return &smallW
	case "openssl", "nuget":
		return &smallK
	case "smbclient", "lftp", "etcdctl":
		return &userFlags
	case "ssh-keygen":
		return &keygen
	case "secret", "secrets", "put-parameter": // gh, az, kubectl, aws ssm
		return &secretStore
	case "htpasswd", "mosquitto_passwd":
		return &lastOfThree
	case "add_user", "change_password": // rabbitmqctl
		return &lastOfTwo
	}
	return nil
}

var (
	curl        = tool{flags: "-u -U --user --proxy-user -b --oauth2-bearer"}
	joinedP     = tool{flags: "-p", joined: true}
	smallP      = tool{flags: "-p"}
	capitalP    = tool{flags: "-P"}
	smallA      = tool{flags: "-a"}
	smallW      = tool{flags: "-w"}
	smallK      = tool{flags: "-k -passin -passout"}
	userFlags   = tool{flags: "-U -u --user"}
	keygen      = tool{flags: "-N -P"}
	secretStore = tool{flags: "-b --body --value --from-literal"}
	lastOfThree = tool{last: 3}
	lastOfTwo   = tool{last: 2}
)

// placed finds a credential that only its place in a command shows to be one. The word between at and end may lead to it.
func (s *scanner) placed(at, end int) (from, to int) {
	word := s.text[at:end]
	if t := toolNamed(word); t != nil && !strings.HasPrefix(s.text[end:], ":") {
		s.tool = t
		return s.lastOperand(end, t.last)
	}
	switch {
	case word == "AUTH": // Redis
		from, to = s.value(s.skipSpace(end))
		if looksChosen(s.text[from:to]) {
			return from, to
		}
	case word[0] == '-' && s.tool != nil:
		return s.toolFlag(at, end)
	case word == "-u" || word == "--user": // user:password, for any program
		from, to = s.value(s.skipSpace(end))
		if _, password, _ := strings.Cut(s.text[from:to], ":"); looksChosen(password) {
			return from, to
		}
	}
	return 0, 0
}

// lastOperand finds the last word of a command that has enough operands. With -n, htpasswd takes no file.
func (s *scanner) lastOperand(at, enough int) (from, to int) {
	operands := 0
	for enough > 0 && s.skipSpace(at) > at {
		start := s.skipSpace(at)
		wordFrom, wordTo := s.value(start)
		if wordFrom == wordTo {
			break
		}
		word := s.text[wordFrom:wordTo]
		if word[0] != '-' || strings.Contains(word, "n") {
			operands++
			from, to = wordFrom, wordTo
		}
		at = min(wordTo+wordFrom-start, len(s.text)) // past its closing quote
	}
	if operands < enough {
		return 0, 0
	}
	return from, to
}

// toolFlag finds the value of a flag that only s.tool's own manual shows to be a credential.
func (s *scanner) toolFlag(at, end int) (from, to int) {
	word := s.text[at:end]
	for flag := range strings.FieldsSeq(s.tool.flags) {
		short := len(flag) == 2 && len(word) > 2 && word[1] != '-'
		endsCluster := short && !s.tool.joined && len(word) <= 7 && word[len(word)-1] == flag[1] && s.skipSpace(end) > end // curl -su
		switch {
		case endsCluster, word == flag && (!s.tool.joined || s.skipSpace(end) == end):
			if strings.HasPrefix(s.text[end:], "=") {
				end++
			}
			return s.value(s.skipSpace(end))
		case short && strings.HasPrefix(word, flag):
			return s.value(at + len(flag))
		}
	}
	return 0, 0
}

// piped finds what echo or printf feeds to a program that reads a credential.
func (s *scanner) piped(at int) (from, to int) {
	line, _, _ := strings.Cut(s.text[at:min(at+1024, len(s.text))], "\n")
	fed, reader, ok := strings.Cut(line, "|")
	for _, mark := range secretReaders {
		if ok && strings.Contains(reader, mark) && !strings.Contains(fed, "$") {
			return s.skipSpace(at), at + len(strings.TrimRight(fed, " "))
		}
	}
	return 0, 0
}
