package shell

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/pelletier/go-toml/v2"

	"bailiff/internal/shell/lex"
)

func (a *analyzer) publish(p Publish) {
	if a.at.dryRun && a.at.conditional {
		return
	}
	p.Command = a.at.parent
	if !Known(p.Place) {
		p.Place = ""
	}
	a.e.Publishes = append(a.e.Publishes, p)
}

// forTrial reports whether a deploy goes to a place whose name says that it is not production.
func forTrial(c invocation) bool {
	targets := c.All(c.Target)
	if c.TargetOperand {
		targets = append(targets, c.Operands...)
	}
	var parts []string
	for _, target := range targets {
		parts = append(parts, nameParts(lex.Base(target))...)
	}
	trial := func(part string) bool {
		return listed("staging stage stg dev development preview test testing qa uat sandbox preprod local", part)
	}
	live := func(part string) bool { return listed("prod production prd live", part) }
	return slices.ContainsFunc(parts, trial) && !slices.ContainsFunc(parts, live)
}

// nameParts splits "shop-staging2" or "ShopStaging" into its words, in lower case.
func nameParts(name string) []string {
	var b strings.Builder
	var previous rune
	for _, c := range name {
		if unicode.IsUpper(c) && unicode.IsLower(previous) {
			b.WriteByte(' ')
		}
		b.WriteRune(unicode.ToLower(c))
		previous = c
	}
	return strings.FieldsFunc(b.String(), func(c rune) bool { return !unicode.IsLetter(c) })
}

// place names where a program of the catalogue publishes.
func (a *analyzer) place(c invocation) string {
	switch {
	case Act(c.Publishes) == Deploy:
		program, _, _ := strings.Cut(c.Name, " ")
		return strings.TrimSuffix(program, "ctl")
	case Act(c.Publishes) != Package:
		return a.forgePlace("")
	case strings.HasSuffix(c.Manifest, ".json"):
		return a.manifest(c.Manifest).Name
	case strings.HasSuffix(c.Manifest, ".toml"):
		return cmp.Or(c.Value("-p --package"), packageName(a.content(c.Manifest)))
	}
	return ""
}

// packageName returns the name in a Cargo.toml or a pyproject.toml.
func packageName(text string) string {
	type named struct{ Name string }
	var manifest struct {
		Package, Project named
		Tool             struct{ Poetry named }
	}
	_ = toml.Unmarshal([]byte(text), &manifest) // one that cannot be read names nothing
	return cmp.Or(manifest.Package.Name, manifest.Project.Name, manifest.Tool.Poetry.Name)
}

// goals runs Maven, Gradle and their kin, which publish if one of their goals does.
func (a *analyzer) goals(c invocation) {
	a.opaque(a.current().Program)
	publishes := slices.ContainsFunc(c.Operands, publishingGoal)
	if c.Name == "rake" {
		publishes = publishes || slices.Equal(c.Operands, []string{"release"})
	}
	if publishes && !c.Has("--dry-run -m -n --help") {
		a.publish(Publish{Act: Package})
	}
}

func publishingGoal(goal string) bool {
	task := goal[strings.LastIndexByte(goal, ':')+1:]
	return listed("deploy deploy:deploy deploy:deploy-file release:perform", goal) ||
		strings.HasPrefix(task, "publish") && !strings.Contains(task, "Local") && task != "publishM2"
}

// image runs the commands that build, push or copy a container's image.
func (a *analyzer) image(c invocation) {
	if c.Has("--help --dry-run") {
		return
	}
	a.opaque(a.current().Program)
	output := c.Value("-o --output")
	copied, toRegistry := strings.CutPrefix(c.Operand(len(c.Operands)-1), "docker://")
	switch {
	case strings.HasSuffix(c.Name, " push"):
		a.publish(Publish{Act: Package, Place: imageName(c.Operand(0))})
	case toRegistry:
		a.publish(Publish{Act: Package, Place: imageName(copied)})
	case c.Has("--push") || strings.Contains(output, "type=registry") || strings.Contains(output, "push=true"):
		a.publish(Publish{Act: Package, Place: imageName(c.Value("-t --tag"))})
	}
}

// imageName returns an image's reference without its tag.
func imageName(reference string) string {
	reference, _, _ = strings.Cut(reference, "@")
	if colon := strings.LastIndexByte(reference, ':'); colon > strings.LastIndexByte(reference, '/') {
		return reference[:colon]
	}
	return reference
}
