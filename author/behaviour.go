package author

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"skills-tui/draft"
)

// Invoker says who may start a skill. The empty string means Both.
type Invoker string

const (
	Both      Invoker = "both"
	OnlyUser  Invoker = "user"
	OnlyModel Invoker = "model"
)

// Behaviour holds the fields that change how an agent runs a skill, each as the text that a form shows.
// Empty text means that the field is not set.
type Behaviour struct {
	Invoker         Invoker `json:"invoker,omitempty"`
	AllowedTools    string  `json:"allowed-tools,omitempty"`
	DisallowedTools string  `json:"disallowed-tools,omitempty"`
	ArgumentHint    string  `json:"argument-hint,omitempty"`
	Arguments       string  `json:"arguments,omitempty"`
	Paths           string  `json:"paths,omitempty"`
	Model           string  `json:"model,omitempty"`
	Effort          string  `json:"effort,omitempty"`
	Context         string  `json:"context,omitempty"`
	Agent           string  `json:"agent,omitempty"`
}

// BehaviourField ties a frontmatter key to its text in a Behaviour.
type BehaviourField struct {
	Key  string
	Text *string
}

// Texts returns every field but Invoker, in the order of a form.
func (b *Behaviour) Texts() []BehaviourField {
	return []BehaviourField{
		{"argument-hint", &b.ArgumentHint}, {"arguments", &b.Arguments},
		{"allowed-tools", &b.AllowedTools}, {"disallowed-tools", &b.DisallowedTools}, {"paths", &b.Paths},
		{"model", &b.Model}, {"effort", &b.Effort}, {"context", &b.Context}, {"agent", &b.Agent},
	}
}

// BehaviourOf reads a draft's behaviour.
func BehaviourOf(d draft.Draft) Behaviour {
	b := Behaviour{Invoker: invokerOf(d)}
	for _, t := range b.Texts() {
		f, _ := fieldNamed(t.Key)
		*t.Text = f.show(d.Doc())
	}
	return b
}

func invokerOf(d draft.Draft) Invoker {
	if on, _ := readFlag(d.Doc().Scalar(keyOnlyUser)); on {
		return OnlyUser
	}
	if on, set := readFlag(d.Doc().Scalar(keyInvocable)); set && !on {
		return OnlyModel
	}
	return Both
}

// Apply changes the fields that differ from the draft's, and no other byte. On an error it returns d.
func (b Behaviour) Apply(d draft.Draft) (draft.Draft, error) {
	var changes []setting
	if b.Invoker == "" {
		b.Invoker = Both
	}
	now := BehaviourOf(d)
	if b.Invoker != now.Invoker {
		if b.Invoker != Both && b.Invoker != OnlyUser && b.Invoker != OnlyModel {
			return d, fmt.Errorf("%q can't invoke a skill; use both, user or model", b.Invoker)
		}
		changes = b.Invoker.settings()
	}
	for i, t := range b.Texts() {
		if *t.Text != *now.Texts()[i].Text {
			changes = append(changes, setting{t.Key, *t.Text})
		}
	}
	out := d
	var err error
	for _, c := range changes {
		f, _ := fieldNamed(c.key)
		if out, err = f.set(out, c.text); err != nil {
			return d, fmt.Errorf("%s: %w", c.key, err)
		}
	}
	if out, err = followInvoker(d, out); err != nil {
		return d, err
	}
	return out, nil
}

// A setting is a field's key and its value as text.
type setting struct{ key, text string }

func (i Invoker) settings() []setting {
	return []setting{{keyOnlyUser, strconv.FormatBool(i == OnlyUser)}, {keyInvocable, strconv.FormatBool(i != OnlyModel)}}
}

// chosen returns what the user has settled. Both is where a form starts, so it settles nothing.
func (r Request) chosen() []setting {
	var out []setting
	if r.Name != "" {
		out = append(out, setting{"name", r.Name})
	}
	if i := r.Fields.Invoker; i == OnlyUser || i == OnlyModel {
		out = append(out, i.settings()...)
	}
	for _, t := range r.Fields.Texts() {
		if strings.TrimSpace(*t.Text) != "" {
			out = append(out, setting{t.Key, *t.Text})
		}
	}
	return out
}

// Codex ignores disable-model-invocation and reads this file instead.
const (
	codexFile   = "agents/openai.yaml"
	codexPolicy = "policy"
	codexKey    = "allow_implicit_invocation"
)

// WithCodexPolicy adds Codex's policy to a draft that only the user may start, unless it has that file already.
func WithCodexPolicy(d draft.Draft) draft.Draft {
	if _, exists := d.File(codexFile); !exists {
		d, _ = followInvoker(draft.Draft{}, d) // only a file that exists can be in the way
	}
	return d
}

// followInvoker updates Codex's policy if an edit has turned "only the user" on or off.
func followInvoker(before, d draft.Draft) (draft.Draft, error) {
	onlyUser := invokerOf(d) == OnlyUser
	file, exists := d.File(codexFile)
	if onlyUser == (invokerOf(before) == OnlyUser) || !exists && !onlyUser {
		return d, nil
	}
	if file.Kind != draft.Text {
		return d, fmt.Errorf("%s is not a text file, so Codex's policy can't be set in it; replace or remove it", codexFile)
	}
	text, err := withPolicy(file.Data, onlyUser)
	switch {
	case err != nil:
		return d, fmt.Errorf("%s must be mended before Codex's policy can be set in it: %w", codexFile, err)
	case strings.TrimSpace(text) == "" && text != file.Data:
		return d.Without(codexFile), nil
	}
	return d.With(codexFile, text), nil
}

func withPolicy(text string, onlyUser bool) (string, error) {
	root, fault := draft.ParseYAML(text)
	if fault != nil {
		return "", fault
	}
	policy, _ := root.Field(codexPolicy)
	rules := slices.DeleteFunc(slices.Clone(policy.Value.Fields), func(f draft.Field) bool { return f.Key == codexKey })
	switch {
	case onlyUser:
		rules = append(rules, draft.Field{Key: codexKey, Value: draft.Bool(false)})
	case len(rules) == len(policy.Value.Fields):
		return text, nil
	case len(rules) == 0:
		return draft.UnsetYAML(text, codexPolicy)
	}
	return draft.SetYAML(text, codexPolicy, draft.Map(rules...))
}
