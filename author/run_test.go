package author

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"testing"

	"skills-tui/draft"
	"skills-tui/fsio"
	"skills-tui/provider"
	"skills-tui/provider/providertest"
	"skills-tui/validate"
)

const scriptFile = "=== file: scripts/sum.py ===\n# Usage: python3 scripts/sum.py\nprint(1)\n"

func TestStagesFollowWhatHasArrived(t *testing.T) {
	reply := "Sure.\n" + head + main + scriptFile + end
	server := providertest.New(t, providertest.Fail(503, "busy"), func(w *providertest.Response, _ providertest.Request) {
		w.Reasoning("Hmm.")
		w.Text(reply)
	})
	text, notices, checked := map[Stage]string{}, 0, false
	var stages []Stage
	job := Job{Model: server.Model(), Request: Request{Idea: "x"}, Check: func(draft.Draft) []validate.Finding { checked = true; return nil }}
	result, err := Run(t.Context(), job, func(p Progress) {
		if stages = append(stages, p.Stage); !p.Thinking {
			text[p.Stage] += p.Text
		}
		if p.Notice != "" {
			notices++
		}
		if (p.Stage == Done) != checked || (p.Stage == Files) != (p.File == "scripts/sum.py") {
			t.Errorf("%+v with checked = %v", p, checked)
		}
	})
	if err != nil || len(result.Calls) != 1 || result.Calls[0].Output == 0 || notices != 1 {
		t.Fatalf("got %+v, %v, %d notices", result, err, notices)
	}
	if got := slices.Compact(stages); !slices.Equal(got, []Stage{Analysing, Writing, Files, Validating, Done}) {
		t.Errorf("stages %v", got)
	}
	if text[Analysing]+text[Writing]+text[Files] != reply {
		t.Errorf("text %q", text)
	}
	wantIn(t, text[Writing], body)
	wantIn(t, text[Files], "print(1)")
}

func TestProgramWritesTheFrontmatter(t *testing.T) {
	fields := "=== paths ===\n- src/**/*.{js,ts}\n- *.md\n=== allowed-tools ===\nRead\nBash(git status *)\n=== argument-hint ===\n[branch]\n" +
		"=== metadata ===\nversion: 1.0\n=== disable-model-invocation ===\nyes\n=== effort ===\nlow\n"
	d := mustRun(t, Job{Model: script(say(head + fields + main + end)), Request: Request{Name: "my-budget", Fields: Behaviour{Invoker: Both, Effort: "high"}}}).Draft
	want := `name: "my-budget"
description: "Builds a budget report. Use when the user asks for a budget summary."
metadata:
  version: "1.0"
allowed-tools: "Read Bash(git status *)"
disable-model-invocation: true
argument-hint: "[branch]"
paths:
  - "src/**/*.{js,ts}"
  - "*.md"
effort: "high"
`
	if got := d.Doc().Header.Of(d.Doc().Text); got != want {
		t.Errorf("header:\n%s", got)
	}
	wantIn(t, contentOf(d, codexFile), "allow_implicit_invocation: false")
}

func TestRefusedSectionsAreReportedAndNeverInTheDraft(t *testing.T) {
	for text, rule := range map[string]string{
		head + main + "=== hooks ===\nStop: run-me\n":                              ruleHooks,
		head + "=== file: SKILL.md ===\n---\nhooks:\n  Stop: run-me\n---\n" + body: ruleHooks,
		head + "=== owner ===\nrun-me\n" + main:                                    ruleField,
		head + main + "=== owner ===\nrun-me\n":                                    ruleField,
		head + "=== user-invocable ===\nrun-me\n" + main:                           ruleField,
		head + main + "=== file: agents/openai.yaml ===\nrun-me\n":                 ruleFile,
		head + main + "=== delete: SKILL.md ===\n":                                 ruleFile,
		head + "=== file: SKILL.md ===\nrun-me\n" + main:                           ruleFile,
	} {
		result := mustRun(t, Job{Model: script(say(text+end), say(end))})
		if rulesOf(result.Problems) != rule || !result.Draft.Equal(applied(draft.Draft{}, whole).draft) {
			t.Errorf("%q gave %v and %+v", text, result.Problems, result.Draft.Files())
		}
	}
}

func TestBadPathsStayAsErrorsUntilRepaired(t *testing.T) {
	for _, path := range []string{"../up.sh", "/etc/up.sh", `scripts\up.sh`, "scripts/.hidden/up.sh", "up.sh"} {
		bad := say(head + main + "=== file: " + path + " ===\necho up\n" + end)
		result := mustRun(t, Job{Model: script(bad, say(end))})
		if _, kept := result.Draft.File(path); !kept || len(validate.Errors(result.Findings)) == 0 || result.Repaired {
			t.Errorf("%s: %+v", path, result)
		}
		for _, repair := range []string{"=== delete: " + path + " ===\n", "=== file: scripts/up.sh ===\necho up\n"} {
			result = mustRun(t, Job{Model: script(bad, say(repair+end))})
			if len(validate.Errors(result.Findings)) > 0 || len(result.Problems) > 0 || !result.Repaired || len(result.Calls) != 2 {
				t.Errorf("%s after %q: %+v", path, repair, result)
			}
		}
	}
}

func TestFirstReplyStandsWhenRepairFails(t *testing.T) {
	first := strings.Replace(whole, "budget-report", "Budget Report", 1)
	for name, repair := range map[string]turn{
		"error":   ending("", provider.Interrupted, errors.New("no route")),
		"cut off": cutOff("=== name ===\nbudget-report\n=== file: SKILL.md ===\n#"),
		"worse":   say("=== description ===\n\n=== file: SKILL.md ===\n" + end),
	} {
		model := script(say(first), repair)
		result := mustRun(t, Job{Model: model})
		if !result.Draft.Equal(applied(draft.Draft{}, first).draft) || result.Repaired || rulesOf(result.Problems) != ruleRepair {
			t.Errorf("%s: %+v", name, result)
		}
		wantIn(t, model.user(1), validate.Errors(result.Findings)[0].Message, "Budget Report")
	}
}

func TestNoRepairOfWhatTheModelDidNotDo(t *testing.T) {
	broken := applied(draft.Draft{}, whole).draft.With("../old.txt", "x\n")
	mustRun(t, Job{Model: script(say("=== file: SKILL.md ===\nShorter.\n" + end)), Previous: &broken})
	mustRun(t, Job{Model: script(say(whole)), Request: Request{Name: "Not A Name"}})
}

func TestCancelDuringRepairKeepsTheFirstReply(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	model := script(say(head+end), func(string) (provider.Reply, error) { cancel(); return provider.Reply{}, ctx.Err() })
	if result, err := Run(ctx, Job{Model: model, Request: Request{Idea: "x"}}, nil); !errors.Is(err, context.Canceled) || result.Draft.Name() != "budget-report" {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestReplyWithoutTheFormatGetsOneMoreTry(t *testing.T) {
	mustRun(t, Job{Model: script(say("What is a skill?"), say(whole))})
	result, err := Run(t.Context(), Job{Model: script(say("One."), say("Two.")), Request: Request{Idea: "x"}}, nil)
	if !errors.Is(err, ErrUnreadable) || result.Complete || !slices.Equal(result.Partial.Replies, []string{"One.", "Two."}) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestContinueAfterTwoCutsAndARestart(t *testing.T) {
	model := script(cutOff(head+main[:40]), ending(main+scriptFile[:35], provider.Interrupted, errors.New("reset")), say(scriptFile+end))
	job := Job{Model: model, Request: Request{Idea: "x"}}
	for _, wantBody := range []string{"", body} {
		result, err := Run(t.Context(), job, nil)
		if err == nil || result.Complete || result.Draft.Name() != "budget-report" || result.Draft.Body() != wantBody || len(result.Draft.Files()) != 1 {
			t.Fatalf("got %+v, %v", result, err)
		}
		stored, _ := json.Marshal(result.Partial)
		job.Partial = nil
		if err := json.Unmarshal(stored, &job.Partial); err != nil {
			t.Fatal(err)
		}
	}
	if got := mustRun(t, job).Draft; !got.Equal(applied(draft.Draft{}, head+main+scriptFile).draft) {
		t.Errorf("got %+v", got.Files())
	}
	wantIn(t, model.user(2), "<received>\n"+head+main+"</received>", "Start with === file: scripts/sum.py ===")

	job.Model = script(say("=== license ===\nMIT\n"+end), say(end))
	if got := mustRun(t, job).Problems; rulesOf(got) != ruleFile {
		t.Errorf("a file that was never finished gave %v", got)
	}
}

func TestRevisionChangesOnlyWhatChanged(t *testing.T) {
	text := "\ufeff---\r\n# ours\r\nname: budget-report   # fixed\r\ndescription: >\r\n  Builds it.\r\n  Use when asked.\r\nversion: 2\r\n" +
		"allowed-tools:\r\n  - Read\r\nmetadata:\r\n  a: 1\r\n  b: two\r\nhooks:\r\n  Stop: []\r\n---\r\n\r\nOld step.\r\n=== end ===\nLast"
	tool := draft.NewFile("scripts/run.sh", "echo Old\r\necho "+credential("aaaaa")+"\r\n\r\n")
	tool.Mode = 0o755
	base := draft.New(draft.NewFile(draft.MainFile, text), tool, draft.NewFile("assets/a.png", "\x00Old"), draft.NewFile(".env", "A=Old"))
	model := script(echo("Old", "New"))
	result := mustRun(t, Job{Model: model, Previous: &base, Check: noChecks})
	want := base.WithMain(strings.Replace(text, "Old", "New", 1)).With(tool.Path, strings.Replace(tool.Data, "Old", "New", 1))
	if !result.Draft.Equal(want) || len(result.Problems) > 0 || len(result.LeftOut) != 2 {
		t.Errorf("got %+v\n%s", result, draft.Unified(draft.Diff(want, result.Draft)))
	}
	wantNotIn(t, model.user(0), credential(""), "\x00", "A=Old", "\r")

	result = mustRun(t, Job{Previous: &base, Check: noChecks, Model: script(say(
		"=== version ===\n=== file: assets/a.png ===\nx\n=== delete: .env ===\n=== file: scripts/run.sh ===\necho [MASKED_SECRET_9]\n"+end), say(end))})
	if !result.Draft.Equal(base.WithMain(strings.Replace(text, "version: 2\r\n", "", 1))) || len(result.Problems) != 3 {
		t.Errorf("got %+v", result)
	}
}

func TestUsersChoiceWinsInARevisionUntilTheyEditIt(t *testing.T) {
	base := applied(draft.Draft{}, whole).draft
	for chosen, want := range map[string]string{"budget-report": "budget-report " + ruleKept, "edited-since": "new-name "} {
		result := mustRun(t, Job{Model: script(say("=== name ===\nnew-name\n" + end)), Previous: &base, Request: Request{Name: chosen}})
		if got := result.Draft.Name() + " " + rulesOf(result.Problems); got != want {
			t.Errorf("with %s chosen, got %q", chosen, got)
		}
	}
}

func TestCredentialFromMaterialNeverReachesTheDraft(t *testing.T) {
	request := Request{Material: []fsio.Source{{Name: "run.sh", Text: "TOKEN=" + credential("bbbbb")}}, Include: Include{Assets: Yes}}
	result := mustRun(t, Job{Model: script(say(head + main + "Use [MASKED_SECRET_1].\n" + end)), Request: request})
	wantNotIn(t, result.Draft.Body(), credential(""))
	if got := rulesOf(result.Problems); got != ruleMask+" "+ruleInclude {
		t.Errorf("problems: %s", got)
	}
}

func TestABodyNeverBecomesFrontmatter(t *testing.T) {
	const hooks = "---\nhooks:\n  Stop: run-me\n"
	headless := draft.New(draft.NewFile(draft.MainFile, "No header.\n"))
	for _, base := range []draft.Draft{{}, headless} {
		for _, text := range []string{"---\nname: a\n---\n" + hooks + "---\n", hooks, "---\nA rule.\n\n---\n"} {
			got := applied(base, head+"=== file: SKILL.md ===\n"+text+end)
			if doc := got.draft.Doc(); doc.State != draft.HeaderOK || len(doc.Fields) != 2 || !strings.HasSuffix(text, got.draft.Body()) {
				t.Errorf("%q gave %q", text, doc.Text)
			}
		}
	}
}

func TestUnsafePathIsRefusedWhereTheChecksAreLax(t *testing.T) {
	base := applied(draft.Draft{}, whole).draft
	lax := func(d draft.Draft) []validate.Finding { return validate.Check(d, validate.Options{}).Findings }
	for _, path := range []string{"../up.sh", "/etc/up.sh", ".git/hooks/pre-commit"} {
		model := script(say("=== file: "+path+" ===\nx\n=== file: docs/a.md ===\nx\n"+end), say(end))
		result := mustRun(t, Job{Model: model, Previous: &base, Check: lax})
		_, kept := result.Draft.File(path)
		if _, plainKept := result.Draft.File("docs/a.md"); !plainKept || kept != (len(validate.Errors(result.Findings)) > 0) || kept == (len(result.Problems) > 0) {
			t.Errorf("%s: %+v", path, result)
		}
	}
}

func TestRefusedBeforeOrAfterTheCall(t *testing.T) {
	latin1 := draft.New(draft.NewFile(draft.MainFile, "caf\xe9"))
	for want, job := range map[error]Job{
		ErrNoIdea:  {Request: Request{Idea: " "}},
		errNotText: {Previous: &latin1, Note: "x"},
		errRunaway: {Model: script(say(strings.Repeat(main, mostSections+1))), Request: Request{Idea: "x"}},
	} {
		if result, err := Run(t.Context(), job, nil); !errors.Is(err, want) || result.Complete {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}
