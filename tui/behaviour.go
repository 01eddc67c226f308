package tui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/huh/v2"

	"skills-tui/agent"
	"skills-tui/author"
)

func behaviourSummary(b author.Behaviour) string {
	var set []string
	if b.Invoker == author.OnlyUser || b.Invoker == author.OnlyModel {
		set = append(set, "only the "+string(b.Invoker)+" invokes it")
	}
	for _, f := range b.Texts() {
		if *f.Text != "" {
			set = append(set, f.Key)
		}
	}
	if len(set) == 0 {
		return "who invokes it, arguments, tools"
	}
	return strings.Join(set, ", ")
}

// invokerHelp says which agents keep a skill to the user, and which can't.
func invokerHelp() string {
	guard, _ := agent.FieldByKey("disable-model-invocation")
	var ignoring []agent.ID
	for _, p := range agent.All() {
		if !slices.Contains(guard.Agents, p.ID) && p.ID != agent.Codex && p.ID != agent.Upload {
			ignoring = append(ignoring, p.ID)
		}
	}
	return "\"Only me\" sets disable-model-invocation and Codex's policy in " + agent.Sidecar + ". " +
		enumerate(agent.Names(ignoring)) + " ignore both. \"Only the model\" sets user-invocable."
}

// editBehaviour opens the form on b, and hands it to apply after each change.
func (u *ui) editBehaviour(b author.Behaviour, apply func(author.Behaviour) error) tea.Cmd {
	b.Invoker = cmp.Or(b.Invoker, author.Both)
	items := []*item{choiceItem("Who invokes it", invokerHelp(), &b.Invoker, false,
		huh.NewOption("both", author.Both), huh.NewOption("only me", author.OnlyUser), huh.NewOption("only the model", author.OnlyModel))}
	for _, f := range b.Texts() {
		spec, _ := agent.FieldByKey(f.Key)
		help := strings.TrimSuffix(sentence(spec.Help), ".") + ". Honoured by " + enumerate(agent.Names(spec.Agents)) + "."
		if spec.Values == nil {
			items = append(items, textItem(f.Key, help, u.lineField(f.Text, "not set"), 1))
			continue
		}
		options := append([]huh.Option[string]{huh.NewOption("not set", "")}, huh.NewOptions(spec.Values...)...)
		if *f.Text != "" && !slices.Contains(spec.Values, *f.Text) {
			options = append(options, huh.NewOption("as written", *f.Text))
		}
		items = append(items, choiceItem(f.Key, help, f.Text, false, options...))
	}
	return u.open(u.newLiveForm("Behaviour", items, func() error { return apply(b) }))
}
