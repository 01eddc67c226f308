package tui_test

import (
	"strings"
	"testing"

	"skills-tui/provider/providertest"
	"skills-tui/tui/demo"
	"skills-tui/tui/termtest"
)

const exampleDir = ".agents/skills/" + demo.Name + "/"

// editExample opens the example skill, beside a neighbour and two skills that no model may hear of.
func editExample(t *testing.T, files map[string]string, model providertest.Handler) (*machine, *providertest.Server, *termtest.Terminal) {
	m := newMachine(t)
	m.write(exampleDir+"SKILL.md", "---\nname: "+demo.Name+"\ndescription: "+demo.Description+"\n---\n"+demo.Body)
	for path, text := range files {
		m.write(exampleDir+path, text)
	}
	m.shelve(".agents/skills/changelog", "Drafts a changelog. Use when a release is near.")
	m.shelve(".agents/skills/only-by-hand", "Writes a postmortem.", "disable-model-invocation: true\n")
	m.shelve("project/.agents/skills/from-a-stranger", "Writes a postmortem.")
	server := m.model(model)
	term := m.start("edit", demo.Name)
	term.WaitFor("[Edit]")
	return m, server, term
}

func withQueries() map[string]string {
	return map[string]string{"evals/eval_queries.json": demo.Queries}
}

func TestQueriesAreDraftedEditedRunAndSaved(t *testing.T) {
	t.Parallel()
	m, server, term := editExample(t, nil, demo.Model)
	term.Press("t")
	term.WaitFor("enter draft queries")
	term.Press("enter")
	term.WaitFor("[Queries] 12", "a run takes 24 to 37 calls", "enter run")

	term.Type("e, briefly\r")
	term.WaitFor("incident for the team, briefly")
	term.Type("Gdawho is on call next week?")
	term.WaitFor("in the list already")
	term.Press("ctrl+u")
	term.Type("a blameless look back\r")
	waitForRow(term, "›", "should ", "a blameless look back")

	term.Press("enter")
	term.WaitFor("8 passed, 4 failed", "24 calls", "simulated agent")
	waitForRow(term, "✗ should ", "I owe a postmortem", "read 0/2")
	waitForRow(term, "✓ shouldn't", "draft the changelog", "to changelog")
	for _, r := range server.Requests() {
		if strings.Contains(r.Body, "only-by-hand") || strings.Contains(r.Body, "from-a-stranger") {
			t.Fatalf("a hidden or untrusted skill was sent:\n%s", r.System)
		}
	}

	term.Press("space") // its runs still count
	term.WaitFor("7 passed, 5 failed")
	waitForRow(term, "✗ shouldn't", "a blameless look back", "read 2/2")
	term.Press("o")
	term.WaitFor("by name only", "Not run yet")
	term.Press("enter")
	term.WaitFor("7 passed, 5 failed")
	waitForRow(term, "✗ should ", "turn this timeline", "read 0/2")
	term.Press("o")
	waitForRow(term, "✓ should ", "turn this timeline")

	term.Press("esc")
	term.WaitFor("[Edit]")
	term.Press("s")
	term.WaitUntil("the queries are saved", func() bool {
		return strings.Contains(m.read(exampleDir+"evals/eval_queries.json"), `{"query": "a blameless look back", "should_trigger": false}`)
	})
}

func TestCancelKeepsResultsAndAnEditMakesThemStale(t *testing.T) {
	t.Parallel()
	_, _, term := editExample(t, withQueries(), func(w *providertest.Response, r providertest.Request) {
		switch {
		case strings.Contains(r.User(), "status page"):
			w.Hold(nil)
		case strings.Contains(r.User(), "on call"):
			w.Drop()
		default:
			demo.Model(w, r)
		}
	})
	term.Press("t", "enter")
	term.WaitUntil("ten are decided", func() bool { return strings.Count(term.Screen(), "/2 ") == 10 })
	term.Press("esc")
	term.WaitFor("Cancelled", "6 passed, 4 failed", " not run") // the failing call is no miss

	term.Press("esc")
	term.WaitFor("[Edit]")
	term.Type("?Edit the description\r")
	term.WaitFor("TYPING", "[Edit]")
	term.Type("Now ")
	term.Press("ctrl+t")
	term.WaitFor("Stale", "read 2/2")
	term.Press("u")
	term.WaitFor("6 passed, 4 failed")
}

func TestABetterDescriptionIsAcceptedAsOneStep(t *testing.T) {
	t.Parallel()
	_, server, term := editExample(t, withQueries(), demo.Model)
	term.Press("t", "i")
	term.WaitFor("Search for a better description?", " calls to scripted")
	if n := len(server.Requests()); n > 0 {
		t.Fatalf("%d calls were made before the user agreed", n)
	}
	term.Press("s")
	term.WaitFor("Round 1 does best", "- Writes a blameless", "+ Writes a blameless", "downtime")
	term.Press("up")
	term.WaitFor("What it gets wrong", "I owe a postmortem")
	term.Press("down")
	term.Press("esc")
	term.WaitFor("Not run yet")
	term.Press("u")
	term.WaitFor("Nothing to undo") // nothing has changed so far

	term.Press("I", "enter")
	term.WaitFor("The description is changed", "12 passed")
	term.Press("esc")
	term.WaitFor("[Edit]", "postmortem")
	term.Press("u")
	term.WaitFor("Undid: improved the description")
	term.WaitGone("postmortem")
	term.Press("u")
	term.WaitFor("Nothing to undo")
}

func TestFailedQueriesBecomeARequestForChanges(t *testing.T) {
	t.Parallel()
	_, server, term := editExample(t, withQueries(), demo.Model)
	term.Press("t", "enter")
	term.WaitFor("4 failed", "f fix failures")
	term.Press("f")
	term.WaitFor("Request changes")
	term.Press("enter")
	sent := server.Wait(25)[24].User()
	if !strings.Contains(sent, "I owe a postmortem on the checkout failure - what") || !strings.Contains(sent, "should have been chosen") {
		t.Errorf("the failures were not sent:\n%s", sent)
	}
}

func TestTryAnswersSideBySideAndGradesCases(t *testing.T) {
	t.Parallel()
	_, server, term := editExample(t, map[string]string{"evals/evals.json": demo.Cases}, demo.Model)
	term.Press("T", "enter")
	term.Type("Review incident 7\r")
	waitForRow(term, "read SKILL.md", "Something went wrong")
	term.WaitFor("Impact: checkout failed", "Scripts aren't run", "c run cases")
	waitForRow(term, "tokens, ", " s ", "tokens, ", " s ")

	term.Press("c")
	term.WaitFor("Run the cases?")
	term.Press("s")
	waitForRow(term, "With the skill", "1/2 passed", "tokens (+")
	waitForRow(term, "Without", "0/2 passed")
	waitForRow(term, "✓", "✗", "Gives each action an owner")
	term.WaitFor("model-graded", `"Owner: the platform team"`, "1 assertion not judged")
	term.Press("tab")
	term.WaitFor("Review incident 7")

	calls := len(server.Requests())
	term.Press("tab", "f")
	term.WaitFor("Request changes")
	term.Press("enter")
	if sent := server.Wait(calls + 1)[calls].User(); !strings.Contains(sent, "No level is given") {
		t.Errorf("the failed assertion was not sent:\n%s", sent)
	}
	term.WaitFor("Revised", "all keys")
	term.Press("T")
	term.WaitFor("Stale: the skill has changed")
}
