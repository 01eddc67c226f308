package validate

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"skills-tui/agent"
	"skills-tui/draft"
)

// Rule is one thing that is checked, with everything needed to explain it.
type Rule struct {
	ID         string
	Group      string
	Severity   Severity // Off for a rule that holds for new drafts only
	InNewDraft Severity // where that differs
	Summary    string
	Why        string
	Bad, Good  Example
	Fixable    bool // some of its findings carry a fix

	advice    string // for findings that give none of their own
	needs     input
	refusedBy agent.ID // it skips a skill for any finding of this rule, though its verdict gives only the first reason
	check     func(*pass)
}

// input is how much of a skill a rule looks at.
type input uint8

const (
	everything input = iota + 1
	theHeader
	theFile // runs even when SKILL.md can't be read as text
)

// Frontmatter reports whether the rule runs under Options.OnlyFrontmatter.
func (r Rule) Frontmatter() bool { return r.needs != everything }

var rules = sync.OnceValue(func() []Rule {
	group := func(name string, needs input, lists ...[]Rule) []Rule {
		all := slices.Concat(lists...)
		for i := range all {
			all[i].Group, all[i].needs = name, cmp.Or(all[i].needs, needs)
		}
		return all
	}
	return slices.Concat(
		group("Loading", theHeader, fileRules(), frontmatterRules()),
		group("Name and description", theHeader, nameRules(), descriptionRules()),
		group("Fields", theHeader, fieldRules()),
		group("References", everything, referenceRules()),
		group("Body and scripts", everything, bodyRules(), scriptRules()),
		group("Files", everything, layoutRules()),
		group("Safety", everything, safetyRules()),
		group("Agents", theFile, []Rule{agentRule()}),
	)
})

// Rules returns every rule, in groups. Callers must not change the slice.
func Rules() []Rule { return rules() }

// RuleByID returns the rule with that ID.
func RuleByID(id string) (Rule, bool) {
	all := rules()
	for i := range all {
		if all[i].ID == id {
			return all[i], true
		}
	}
	return Rule{}, false
}

// Example is a change to an otherwise sound skill named release-notes.
type Example struct {
	Text string // as it is shown

	change  func(draft.Draft) draft.Draft
	options Options
}

// header is an example of frontmatter lines, which take the place of the same keys.
func header(lines string) Example {
	return Example{Text: lines, change: func(d draft.Draft) draft.Draft {
		kept := ""
		for _, f := range d.Doc().Fields {
			if !strings.Contains("\n"+lines, "\n"+f.Key+":") {
				kept += f.Entry.Of(d.Doc().Text)
			}
		}
		return d.WithMain(d.Doc().Header.Replace(d.Doc().Text, kept+lines+"\n"))
	}}
}

// body is an example of instructions.
func body(text string) Example {
	return Example{Text: text, change: func(d draft.Draft) draft.Draft { return d.WithBody(text + "\n") }}
}

// whole is an example of all of SKILL.md.
func whole(text string) Example {
	return Example{Text: text, change: func(d draft.Draft) draft.Draft { return d.WithMain(text + "\n") }}
}

// described is an example that can't be shown as it is.
func described(words string, change func(draft.Draft) draft.Draft) Example {
	return Example{Text: "(" + words + ")", change: change}
}

// unchanged is the sound skill itself.
func unchanged(words string) Example {
	return described(words, func(d draft.Draft) draft.Draft { return d })
}

// with adds a file to an example; its text is shown unless it is empty.
func (e Example) with(path, text string) Example {
	change := e.change
	if text == "" {
		e.Text, text = e.Text+"\n(with "+path+")", "# Usage: none\n"
	} else {
		e.Text += "\n\n(in " + path + ")\n" + text
	}
	e.change = func(d draft.Draft) draft.Draft { return change(d).With(path, text) }
	return e
}

func (e Example) under(options Options) Example {
	e.options = options
	return e
}
