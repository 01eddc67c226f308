package tui

import (
	"encoding/json"
	"slices"
	"strings"

	"skills-tui/provider/providertest"
	"skills-tui/tui/demo"
)

// scene is one state of one screen, and the way there from the first.
type scene struct {
	name string
	// Each step is a key, "=text" to paste, or "~text" to wait for.
	steps []string
}

// Prompts with these words make the model of the scenes wait for ever, or fail.
const slowly, badly = "take-your-time", "go-wrong"

func scenes() []scene {
	then := func(steps []string, more ...string) []string { return slices.Concat(steps, more) }
	idea := []string{"=" + demo.Idea}
	drafted := then(idea, "ctrl+r", "~[Review]")
	library := []string{"ctrl+l", "~[Library]", "~" + demo.Name}
	editing := then(library, "/", "="+demo.Name, "enter", "enter", "~[Edit]")
	triggers := then(editing, "t", "enter", "~ passed")
	return []scene{
		{"Describe", idea},
		{"Describe, browsing", then(idea, "esc")},
		{"Material", then(idea, "ctrl+f", "=some notes")},
		{"Generate", []string{"=" + slowly, "ctrl+r", "~Incident review"}},
		{"Generate, after a failure", []string{"=" + badly, "ctrl+r", "~No complete draft"}},
		{"Review", drafted},
		{"Review, typing", then(drafted, "enter")},
		{"Preview", then(drafted, "2")},
		{"Files", then(editing, "3")},
		{"Diff", then(drafted, "r", "="+demo.Note, "enter", "~Revised")},
		{"Agent", then(editing, "5")},
		{"History", then(drafted, "6")},
		{"Checks", then(editing, "7")},
		{"Request changes", then(drafted, "r")},
		{"Forms", then(editing, "b")},
		{"Find", then(drafted, "/")},
		{"Saved", then(drafted, "?", "=Edit the name", "enter", "end", "=-2", "esc", "s", "~Trust this project", "t", "~[Saved]")},
		{"Library", library},
		{"Library, filtering", then(library, "/")},
		{"Library, index", then(library, "3", "~Tokens  Budget")},
		{"Trigger test", triggers},
		{"Improve", then(triggers, "i", "s", "~does best")},
		{"Try it", then(editing, "T", "c", "s", "~With the skill  ")},
		{"Try it, typing", then(editing, "T", "enter", "=review incident 412", "enter", "~Owner", "~ask again", "enter")},
		{"Lists", then(drafted, "?")},
		{"Questions", then(library, "d", "~Cancel")},
	}
}

func (d *driver) play(s scene) {
	d.t.Helper()
	for _, step := range s.steps {
		switch step[0] {
		case '=':
			d.paste(step[1:])
		case '~':
			d.waitFor(step[1:])
		default:
			d.press(step)
		}
	}
}

// sceneFiles is a home with the example installed. Mark goes into every text and name that can hold it.
func sceneFiles(mark string) map[string]string {
	dir, quoted := ".agents/skills/"+demo.Name+"/", escapeForJSON(mark)
	inName := strings.ToValidUTF8(strings.ReplaceAll(mark, "/", ""), "")
	return map[string]string{
		".claude/settings.json":                           "{}",
		dir + "SKILL.md":                                  "---\nname: " + demo.Name + "\ndescription: \"" + demo.Description + quoted + "\"\nallowed-tools: \"Read" + quoted + "\"\n\"key" + quoted + "\": 1\n---\n" + strings.ToValidUTF8(mark, "") + "\n" + demo.Body + "!`date" + inName + "` [a](<" + inName + ".md>)\n",
		dir + "references/severity.md":                    demo.Severities + mark,
		dir + "references/a" + inName + ".md":             inName,
		dir + "scripts/durations.py":                      demo.Script,
		dir + "evals/eval_queries.json":                   strings.ReplaceAll(demo.Queries, `", "should`, quoted+`", "should`),
		dir + "evals/evals.json":                          strings.NewReplacer("412", "412"+quoted, "owner", "owner"+quoted).Replace(demo.Cases),
		".claude/skills/a" + inName + "/SKILL.md":         "---\nname: \"changelog" + quoted + "\"\ndescription: \"Drafts a changelog" + quoted + "\"\n---\n" + mark,
		"project/.agents/skills/b" + inName + "/SKILL.md": mark + "no frontmatter",
		"project/notes" + inName + ".txt":                 inName,
	}
}

// sceneModel is the stand-in, with mark in all that it says.
func sceneModel(mark string) providertest.Handler {
	quoted := escapeForJSON(mark)
	return func(w *providertest.Response, r providertest.Request) {
		text, path := demo.Reply(r)
		switch {
		case strings.Contains(r.Prompt(), slowly):
			w.Reasoning(mark)
			start, _, _ := strings.Cut(demo.Draft, "Review incident")
			w.Text(start + mark)
			w.Hold(nil)
		case strings.Contains(r.Prompt(), badly):
			w.Fail(400, "out of order"+mark)
		case path != "":
			demo.Model(w, r)
		case text == demo.Better: // with a control in it, it would be refused untested
			w.Text(text)
		case strings.HasPrefix(text, "["):
			w.Text(strings.NewReplacer(`."`, quoted+`"`, `", "should`, quoted+`", "should`).Replace(text))
		default:
			w.Text(strings.NewReplacer("checkout", "checkout"+mark, "Ask about", "Ask"+mark).Replace(text))
		}
	}
}

func escapeForJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted[1 : len(quoted)-1])
}
