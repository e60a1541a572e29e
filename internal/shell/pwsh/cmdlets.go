package pwsh

import (
	"strings"

	"bailiff/internal/sys/words"
)

// Cmdlet is what is known of one of PowerShell's commands. A parameter is written "Name=Alias=Alias".
// A test compares the table with real PowerShell.
type Cmdlet struct {
	Name    string
	Aliases words.Set // in lower case

	Positional words.Set // the parameters that need no name, in order; "Name..." takes all that are left
	Values     words.Set // the others that take a value
	Switches   words.Set

	// Like holds the Unix commands that do the same, so that one catalogue and one set of rules serve both.
	// "{Name}" is a parameter's value. A word after "Name?" counts only if that parameter is given,
	// and "Name:" in front picks a command by a parameter. A "|" parts the commands, and the first that fits is used.
	Like string
	// Does names the code that follows a cmdlet which Like cannot describe.
	Does Action
}

// Action is a kind of cmdlet that needs code of its own.
type Action uint8

// The actions.
const (
	AsLike       Action = iota // it does what Like says, if anything
	Unseen                     // it may change anything; it is listed so that the catalogue finds it in any spelling
	Stores                     // it writes its input or its Value to a file, and prints nothing
	Discards                   // Out-Null
	Passes                     // it prints its input in another shape
	Prints                     // it prints its arguments
	Lists                      // Get-ChildItem
	Names                      // it gives the paths that it is given
	Makes                      // New-Item
	Renames                    // Rename-Item
	Tests                      // Test-Path
	Joins                      // Join-Path
	Splits                     // Split-Path
	Selects                    // Select-Object
	Filters                    // Where-Object
	Repeats                    // ForEach-Object
	Evaluates                  // Invoke-Expression
	RunsBlocks                 // it runs the script blocks that it is given
	Starts                     // Start-Process
	SetsItem                   // Set-Item, which is mostly used on env:
	SetsVariable               // Set-Variable
	SetsAlias                  // Set-Alias
	Constructs                 // New-Object
)

const (
	literalPath = "LiteralPath=PSPath=LP"
	itemValues  = literalPath + " Filter Include Exclude Credential"
	webValues   = "Method CustomMethod=CM Body Form InFile OutFile Headers ContentType UserAgent Token Authentication Credential " +
		"ConnectionTimeoutSeconds=TimeoutSec OperationTimeoutSeconds MaximumRedirection MaximumRetryCount RetryIntervalSec HttpVersion " +
		"WebSession SessionVariable=SV Certificate CertificateThumbprint SslProtocol UnixSocket Proxy ProxyCredential TransferEncoding"
	webSwitches = "UseBasicParsing AllowUnencryptedAuthentication UseDefaultCredentials SkipCertificateCheck DisableKeepAlive " +
		"SkipHeaderValidation AllowInsecureRedirect PreserveAuthorizationOnRedirect PreserveHttpMethodOnRedirect NoProxy " +
		"ProxyUseDefaultCredentials PassThru Resume SkipHttpErrorCheck"
	likeCurl = "curl Method?-X {Method} CustomMethod?-X {CustomMethod} OutFile?-o {OutFile} InFile?-T {InFile} Body?--data-raw {Body} {Uri}"
)

// cmdlets holds only constants, so it costs the hook nothing at start-up.
var cmdlets = [...]Cmdlet{
	{Name: "Remove-Item", Aliases: "rm ri del erase rd rmdir", Positional: "Path", Values: itemValues, Switches: "Recurse Force",
		Like: "rm Recurse?-r Force?-f -- {Path}"},
	{Name: "Copy-Item", Aliases: "cp cpi copy", Positional: "Path Destination", Values: itemValues + " FromSession ToSession",
		Switches: "Container Force Recurse PassThru", Like: "Destination: cp Recurse?-r -- {Path} {Destination} | cp Recurse?-r -- {Path} ."},
	{Name: "Move-Item", Aliases: "mv mi move", Positional: "Path Destination", Values: itemValues, Switches: "Force PassThru",
		Like: "Destination: mv -- {Path} {Destination} | mv -- {Path} ."},
	{Name: "Rename-Item", Aliases: "ren rni", Positional: "Path NewName", Values: literalPath + " Credential", Switches: "Force PassThru",
		Does: Renames},
	{Name: "New-Item", Aliases: "ni", Positional: "Path", Values: "Name ItemType=Type Value=Target Credential", Switches: "Force", Does: Makes},
	{Name: "mkdir", Aliases: "md", Positional: "Path", Values: "Name Value Credential", Switches: "Force", Does: Makes},
	{Name: "Set-Content", Positional: "Path Value", Values: itemValues + " Encoding", Switches: "PassThru Force NoNewline AsByteStream",
		Does: Stores, Like: "tee -- {Path}"},
	{Name: "Add-Content", Aliases: "ac", Positional: "Path Value", Values: itemValues + " Encoding",
		Switches: "PassThru Force NoNewline AsByteStream", Does: Stores, Like: "tee -a -- {Path}"},
	{Name: "Clear-Content", Aliases: "clc", Positional: "Path", Values: itemValues, Switches: "Force", Like: "truncate -s 0 -- {Path}"},
	{Name: "Out-File", Positional: "Path=FilePath Encoding", Values: literalPath + " Width InputObject",
		Switches: "Append Force NoClobber=NoOverwrite NoNewline", Does: Stores, Like: "tee Append?-a -- {Path}"},
	{Name: "Tee-Object", Aliases: "tee", Positional: "Path=FilePath", Values: literalPath + " InputObject Encoding Variable", Switches: "Append",
		Like: "tee Append?-a -- {Path}"},
	{Name: "Export-Csv", Aliases: "epcsv", Positional: "Path Delimiter", Values: literalPath + " InputObject Encoding QuoteFields=QF UseQuotes=UQ",
		Switches: "Force NoClobber=NoOverwrite Append UseCulture IncludeTypeInformation=ITI NoTypeInformation=NTI NoHeader",
		Does:     Stores, Like: "tee Append?-a -- {Path}"},
	{Name: "Export-Clixml", Positional: "Path", Values: literalPath + " Depth InputObject Encoding", Switches: "Force NoClobber=NoOverwrite",
		Does: Stores, Like: "tee -- {Path}"},
	{Name: "Set-ItemProperty", Aliases: "sp", Positional: "Path Name=PSProperty Value", Values: itemValues + " InputObject",
		Switches: "PassThru Force", Like: "touch -c -- {Path}"},
	{Name: "Set-Item", Aliases: "si", Positional: "Path Value", Values: itemValues, Switches: "Force PassThru", Does: SetsItem},
	{Name: "Compress-Archive", Positional: "Path DestinationPath", Values: "LiteralPath=PSPath CompressionLevel", Switches: "Update Force PassThru",
		Like: "tar -c -f {DestinationPath} -- {Path}"},
	{Name: "Expand-Archive", Positional: "Path DestinationPath", Values: "LiteralPath=PSPath", Switches: "Force PassThru",
		Like: "unzip Force?-o {Path} DestinationPath?-d {DestinationPath}"},

	{Name: "Get-Content", Aliases: "cat gc type", Positional: "Path",
		Values: itemValues + " ReadCount TotalCount=First=Head Tail=Last Delimiter Encoding", Switches: "Force Wait Raw AsByteStream",
		Like: "Tail: tail -n {Tail} -- {Path} | TotalCount: head -n {TotalCount} -- {Path} | cat -- {Path}"},
	{Name: "Import-Csv", Aliases: "ipcsv", Positional: "Path Delimiter", Values: literalPath + " Header Encoding", Switches: "UseCulture",
		Like: "cat -n -- {Path}"},
	{Name: "Get-FileHash", Positional: "Path", Values: literalPath + " InputStream Algorithm", Like: "sha256sum -- {Path}"},
	{Name: "Select-String", Aliases: "sls", Positional: "Pattern Path", Values: literalPath + " Culture InputObject Include Exclude Encoding Context",
		Switches: "Raw SimpleMatch CaseSensitive Quiet List NoEmphasis NotMatch AllMatches",
		Like: "SimpleMatch: grep -i -F Quiet?-q NotMatch?-v Context?-C {Context} -e {Pattern} -- {Path} | " +
			"grep -i -P Quiet?-q NotMatch?-v Context?-C {Context} -e {Pattern} -- {Path}"},
	{Name: "Get-ChildItem", Aliases: "ls dir gci", Positional: "Path Filter", Values: literalPath + " Include Exclude Depth Attributes",
		Switches: "Recurse=s=r Force Name FollowSymlink Directory=ad File=af Hidden=ah=h ReadOnly=ar System=as", Does: Lists},
	{Name: "Get-Item", Aliases: "gi", Positional: "Path", Values: itemValues, Switches: "Force", Does: Names},
	{Name: "Resolve-Path", Aliases: "rvpa", Positional: "Path", Values: literalPath + " RelativeBasePath Credential", Switches: "Relative Force",
		Does: Names},
	{Name: "Convert-Path", Aliases: "cvpa", Positional: "Path", Values: literalPath, Switches: "Force", Does: Names},
	{Name: "Test-Path", Positional: "Path", Values: itemValues + " PathType=Type OlderThan NewerThan", Switches: "IsValid", Does: Tests},
	{Name: "Join-Path", Positional: "Path=PSPath ChildPath AdditionalChildPath...", Values: "Credential", Switches: "Resolve", Does: Joins},
	{Name: "Split-Path", Positional: "Path", Values: literalPath + " Credential",
		Switches: "Qualifier NoQualifier Parent Leaf LeafBase Extension Resolve IsAbsolute", Does: Splits},

	{Name: "Set-Location", Aliases: "cd chdir sl", Positional: "Path", Values: literalPath + " StackName", Switches: "PassThru", Like: "cd -- {Path}"},
	{Name: "Push-Location", Aliases: "pushd", Positional: "Path", Values: literalPath + " StackName", Switches: "PassThru",
		Like: "Path: pushd -- {Path} | pushd ."},
	{Name: "Pop-Location", Aliases: "popd", Like: "popd"},
	{Name: "Get-Location", Aliases: "pwd gl", Like: "pwd"},

	{Name: "Invoke-WebRequest", Aliases: "iwr curl wget", Positional: "Uri", Values: webValues, Switches: webSwitches, Like: likeCurl},
	{Name: "Invoke-RestMethod", Aliases: "irm", Positional: "Uri", Switches: webSwitches + " FollowRelLink=FL",
		Values: webValues + " MaximumFollowRelLink=ML ResponseHeadersVariable=RHV StatusCodeVariable", Like: likeCurl},

	{Name: "Select-Object", Aliases: "select", Positional: "Property",
		Values: "InputObject ExcludeProperty ExpandProperty Last First Skip SkipLast Index SkipIndex", Switches: "Unique CaseInsensitive Wait",
		Does: Selects, Like: "Last: tail -n {Last} | First: head -n {First} | cat"},
	{Name: "Where-Object", Aliases: "? where", Does: Filters},
	{Name: "ForEach-Object", Aliases: "% foreach", Does: Repeats},
	{Name: "Sort-Object", Aliases: "sort", Like: "sort"},
	{Name: "Get-Unique", Aliases: "gu", Like: "uniq"},
	{Name: "Measure-Object", Aliases: "measure", Like: "wc"},
	{Name: "Out-String", Like: "cat"},
	{Name: "Out-Host", Aliases: "oh", Like: "cat"},
	{Name: "Out-Default", Like: "cat"},
	{Name: "Out-Null", Does: Discards},
	{Name: "Format-Table", Aliases: "ft", Does: Passes},
	{Name: "Format-List", Aliases: "fl", Does: Passes},
	{Name: "Format-Wide", Aliases: "fw", Does: Passes},
	{Name: "Group-Object", Aliases: "group", Does: Passes},
	{Name: "Compare-Object", Aliases: "compare", Does: Passes},
	{Name: "ConvertFrom-Json", Does: Passes},
	{Name: "ConvertTo-Json", Does: Passes},
	{Name: "ConvertFrom-Csv", Does: Passes},
	{Name: "ConvertTo-Csv", Does: Passes},
	{Name: "ConvertFrom-StringData", Does: Passes},
	{Name: "Write-Output", Aliases: "echo write", Positional: "InputObject...", Switches: "NoEnumerate", Does: Prints},
	{Name: "Write-Host", Positional: "Object=Msg=Message...", Values: "Separator ForegroundColor BackgroundColor", Switches: "NoNewline", Does: Prints},
	{Name: "Write-Warning", Positional: "Message=Msg", Does: Prints},

	{Name: "Invoke-Expression", Aliases: "iex", Positional: "Command", Does: Evaluates},
	{Name: "Invoke-Command", Aliases: "icm", Does: RunsBlocks},
	{Name: "Measure-Command", Does: RunsBlocks},
	{Name: "Start-Job", Aliases: "sajb", Does: RunsBlocks},
	{Name: "Start-ThreadJob", Does: RunsBlocks},
	{Name: "Start-Process", Aliases: "start saps", Positional: "FilePath=PSPath=Path ArgumentList=Args",
		Values: "Credential=RunAs WorkingDirectory RedirectStandardError=RSE RedirectStandardInput=RSI RedirectStandardOutput=RSO " +
			"Verb WindowStyle Environment",
		Switches: "LoadUserProfile=Lup NoNewWindow=nnw PassThru Wait UseNewEnvironment", Does: Starts},
	{Name: "Set-Variable", Aliases: "set sv", Positional: "Name Value", Values: "Include Exclude Description Option Visibility Scope",
		Switches: "Force PassThru Append", Does: SetsVariable},
	{Name: "New-Variable", Aliases: "nv", Positional: "Name Value", Values: "Description Option Visibility Scope", Switches: "Force PassThru",
		Does: SetsVariable},
	{Name: "Set-Alias", Aliases: "sal", Positional: "Name Value", Values: "Description Option Scope", Switches: "PassThru Force", Does: SetsAlias},
	{Name: "New-Alias", Aliases: "nal", Positional: "Name Value", Values: "Description Option Scope", Switches: "PassThru Force", Does: SetsAlias},
	{Name: "New-Object", Does: Constructs},

	// These change no file.
	{Name: "Get-Process", Aliases: "gps"}, {Name: "Stop-Process", Aliases: "spps"}, {Name: "Wait-Process"}, {Name: "Start-Sleep"},
	{Name: "Get-Command", Aliases: "gcm"}, {Name: "Get-Help"}, {Name: "Get-Member", Aliases: "gm"}, {Name: "Get-Module", Aliases: "gmo"},
	{Name: "Get-Date"}, {Name: "Get-Random"}, {Name: "New-Guid"}, {Name: "New-TimeSpan"}, {Name: "Get-Variable", Aliases: "gv"},
	{Name: "Get-ItemProperty", Aliases: "gp"}, {Name: "Get-PSDrive", Aliases: "gdr"}, {Name: "Get-Acl"}, {Name: "Get-Service", Aliases: "gsv"},
	{Name: "Get-CimInstance"}, {Name: "Get-NetTCPConnection"}, {Name: "Test-NetConnection"}, {Name: "Test-Connection"},
	{Name: "Get-Job", Aliases: "gjb"}, {Name: "Wait-Job", Aliases: "wjb"}, {Name: "Receive-Job", Aliases: "rcjb"},
	{Name: "Get-ExecutionPolicy"}, {Name: "Set-StrictMode"}, {Name: "Clear-Host", Aliases: "cls"},
	{Name: "Write-Error"}, {Name: "Write-Verbose"}, {Name: "Write-Debug"}, {Name: "Write-Information"}, {Name: "Write-Progress"},

	{Name: "Format-Volume", Does: Unseen}, {Name: "Clear-Disk", Does: Unseen}, {Name: "Invoke-Pester", Does: Unseen},
}

// Cmdlets returns the whole table.
func Cmdlets() []Cmdlet { return cmdlets[:] }

// Find returns the cmdlet with a name or an alias, in any case, or nil.
func Find(name string) *Cmdlet {
	name = strings.ToLower(name)
	if strings.HasPrefix(name, "microsoft.powershell.") { // its module's name is in front
		name = name[strings.LastIndexAny(name, `\/`)+1:]
	}
	for i := range cmdlets {
		if c := &cmdlets[i]; strings.EqualFold(c.Name, name) || c.Aliases.Has(name) {
			return c
		}
	}
	return nil
}

// AlsoAProgram reports whether a name is an alias on Windows, and a program on macOS and Linux.
func AlsoAProgram(name string) bool {
	return words.Set("rm rmdir cp mv mkdir cat ls tee sort curl wget").Has(name)
}

// Unix returns the words of the Unix command that does the same, given the words for each parameter. It returns nil if there is none.
func (c *Cmdlet) Unix(given func(parameter string) bool, wordsOf func(parameter string) []string) []string {
	for form := range strings.SplitSeq(c.Like, " | ") {
		parameter, rest, picked := strings.Cut(form, ": ")
		if !picked {
			return fill(form, given, wordsOf)
		}
		if given(parameter) {
			return fill(rest, given, wordsOf)
		}
	}
	return nil
}

func fill(form string, given func(string) bool, wordsOf func(string) []string) (command []string) {
	for word := range strings.FieldsSeq(form) {
		parameter, flag, optional := strings.Cut(word, "?")
		switch {
		case word[0] == '{':
			command = append(command, wordsOf(strings.Trim(word, "{}"))...)
		case !optional:
			command = append(command, word)
		case given(parameter):
			command = append(command, flag)
		}
	}
	return command
}
