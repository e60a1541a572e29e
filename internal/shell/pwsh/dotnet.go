package pwsh

import (
	"encoding/base64"
	"encoding/binary"
	"path"
	"strconv"
	"strings"
	"unicode/utf16"

	"bailiff/internal/shell/lex"
	"bailiff/internal/sys/words"
)

// Method is a .NET method that reads or changes files, with the cmdlet that does the same.
type Method struct {
	Names      words.Set // "type::name", or ".name" for a method of a file or of a web client
	Cmdlet     string
	Parameters words.Set // that its arguments go to, in order; a file's own method has that file first
}

var methods = [...]Method{
	{"io.file::writealltext io.file::writealllines io.file::writeallbytes", "Set-Content", "LiteralPath Value"},
	{"io.file::appendalltext io.file::appendalllines", "Add-Content", "LiteralPath Value"},
	{"io.file::create io.file::createtext io.file::openwrite io.file::appendtext io.streamwriter::new", "Set-Content", "LiteralPath"},
	{"io.file::readalllines io.file::readlines io.file::readallbytes", "Get-Content", "LiteralPath"},
	{"io.file::readalltext", "Get-Content", "LiteralPath"},
	{"io.file::delete io.directory::delete .delete", "Remove-Item", "LiteralPath Recurse"},
	{"io.file::move io.directory::move .moveto", "Move-Item", "LiteralPath Destination"},
	{"io.file::copy .copyto", "Copy-Item", "LiteralPath Destination"},
	{"io.file::exists io.directory::exists", "Test-Path", "LiteralPath"},
	{"io.file::setattributes io.file::setlastwritetime", "Set-ItemProperty", "LiteralPath"},
	{"io.directory::createdirectory", "mkdir", "Path"},
	{"io.fileinfo::new io.directoryinfo::new io.path::getfullpath", "Get-Item", "LiteralPath"},
	{"io.compression.zipfile::extracttodirectory", "Expand-Archive", "LiteralPath DestinationPath"},
	{"io.compression.zipfile::createfromdirectory", "Compress-Archive", "LiteralPath DestinationPath"},
	{"microsoft.visualbasic.fileio.filesystem::deletefile", "Remove-Item", "LiteralPath"},
	{"microsoft.visualbasic.fileio.filesystem::deletedirectory", "Remove-Item", "LiteralPath Recurse"},
	{".downloadfile .downloadstring .downloaddata", "Invoke-WebRequest", "Client Uri OutFile"},
	{".uploadfile", "Invoke-WebRequest", "Client Uri InFile"},
	{".uploadstring .uploaddata", "Invoke-WebRequest", "Client Uri Body"},
}

// FindMethod returns the method of that name, or nil.
func FindMethod(name string) *Method {
	for i := range methods {
		if methods[i].Names.Has(name) {
			return &methods[i]
		}
	}
	return nil
}

const (
	harmlessTypes words.Set = "math string char int long double datetime timespan guid version uri regex text.regularexpressions.regex convert " +
		"bitconverter array console environment io.path text.encoding text.utf8encoding text.stringbuilder diagnostics.stopwatch " +
		"net.webclient psobject pscustomobject object collections.arraylist collections.hashtable"
	harmlessMethods words.Set = "tostring trim trimstart trimend tolower toupper tolowerinvariant toupperinvariant replace split substring " +
		"contains containskey startswith endswith indexof lastindexof padleft padright equals gettype getenumerator getstring getbytes " +
		"adddays addhours addminutes addseconds touniversaltime append appendline insert ismatch match matches"
)

// Harmless reports whether a method, named as in [Method], changes no file.
func Harmless(name string) bool {
	if method, ok := strings.CutPrefix(name, "."); ok {
		return harmlessMethods.Has(method)
	}
	typeName, _, _ := strings.Cut(name, "::")
	return harmlessTypes.Has(typeName) || strings.HasPrefix(typeName, "collections.generic.")
}

// Call returns what a harmless method gives. of is the value that it is called on.
func Call(name string, of Value, arguments []string) Value {
	first := lex.At(arguments, 0)
	switch {
	case name == "io.path::combine" || name == "io.path::join":
		return One(Combine(arguments))
	case name == ".tostring" && len(arguments) == 0:
		return of
	case !lex.Known(strings.Join(arguments, "")):
		return Unknown()
	case name == "convert::frombase64string":
		return One(Decode(first))
	case name == ".getstring":
		return One(first)
	case name == "io.path::getfilename":
		return One(lex.Base(first))
	case name == "io.path::getdirectoryname":
		return One(Parent(first))
	case name == ".split" && len(arguments) == 1 && len(first) == 1 && len(of.Items) == 1 && of.Known():
		return Value{Items: strings.Split(of.Text(), first), List: true}
	case name[0] == '.':
		return of.each(func(item string) string { return callOnText(name, item, arguments) })
	}
	return Unknown()
}

func callOnText(name, text string, arguments []string) string {
	first := lex.At(arguments, 0)
	switch name + "/" + strconv.Itoa(len(arguments)) {
	case ".trim/0":
		return strings.TrimSpace(text)
	case ".trim/1":
		return strings.Trim(text, first)
	case ".trimend/1":
		return strings.TrimRight(text, first)
	case ".trimstart/1":
		return strings.TrimLeft(text, first)
	case ".tolower/0":
		return strings.ToLower(text)
	case ".toupper/0":
		return strings.ToUpper(text)
	case ".replace/2":
		return Join(strings.Split(text, first), arguments[1])
	case ".startswith/1":
		return Bool(strings.HasPrefix(text, first)).Items[0]
	case ".endswith/1":
		return Bool(strings.HasSuffix(text, first)).Items[0]
	}
	return lex.Unknown
}

// Decode returns the text that base64 stands for. It is UTF-16 if it holds a zero, as an -EncodedCommand does.
func Decode(encoded string) string {
	data, err := base64.StdEncoding.DecodeString(strings.TrimSpace(encoded))
	if err != nil {
		return lex.Unknown
	}
	if lex.Known(string(data)) {
		return string(data)
	}
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}

// Combine joins the parts of a path. One that is absolute starts it anew.
func Combine(parts []string) string {
	joined := ""
	for _, part := range parts {
		part = Slashed(part)
		if joined == "" || strings.HasPrefix(part, "/") || Drive(part) != "" || len(joined) > lex.MaxPath {
			joined = part
		} else {
			joined = strings.TrimSuffix(joined, "/") + "/" + part
		}
	}
	return joined
}

// Parent returns the folder part of a path.
func Parent(name string) string {
	dir, last := path.Split(strings.TrimRight(Slashed(name), "/"))
	if !lex.Known(last) {
		return lex.Unknown
	}
	if dir == "/" || dir == Drive(dir)+":/" {
		return dir
	}
	return strings.TrimSuffix(dir, "/")
}

// Drive returns what comes before the colon in "C:\x", "env:NAME" or "HKCU:\Software", or "".
func Drive(name string) string {
	drive, _, found := strings.Cut(name, ":")
	if !found || len(drive) != 1 && !words.Set("env variable function alias hklm hkcu cert wsman registry").Has(strings.ToLower(drive)) {
		return ""
	}
	if !isNameRune(rune(drive[0])) {
		return ""
	}
	return drive
}

// FileProperty returns a property of the file with a full path, as far as the path tells it.
func FileProperty(file, property string) string {
	name := lex.Base(file)
	switch {
	case words.Set("fullname path providerpath pspath").Has(property):
		return file
	case !lex.Known(name):
		return lex.Unknown
	case property == "name" || property == "pschildname":
		return name
	case property == "extension":
		return path.Ext(name)
	case property == "basename":
		return strings.TrimSuffix(name, path.Ext(name))
	case words.Set("directoryname directory parent").Has(property):
		return Parent(file)
	}
	return lex.Unknown
}
