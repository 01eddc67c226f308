package workflow

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"skills-tui/author"
	"skills-tui/draft"
	"skills-tui/fsio"
	pt "skills-tui/provider/providertest"
)

// restart closes the work and resumes it in another start of the program.
func (w *world) restart(work *Work) *Work {
	w.Helper()
	w.ok(work.Close())
	return must(w.env().Resume(work.id))
}

// describe writes out all that a value holds, unexported fields too, without the help of the stored format.
func describe(x any) string {
	var out strings.Builder
	var walk func(name string, v reflect.Value)
	walk = func(name string, v reflect.Value) {
		switch {
		case v.Kind() == reflect.Func || strings.HasSuffix(name, ".burst"):
		case v.Type() == reflect.TypeFor[time.Time]():
			fmt.Fprintln(&out, name, (*time.Time)(v.Addr().UnsafePointer()).UTC().Format(time.RFC3339Nano))
		case v.Kind() == reflect.Pointer:
			if !v.IsNil() {
				walk(name, v.Elem())
			}
		case v.Kind() == reflect.Struct:
			for field, value := range v.Fields() {
				walk(name+"."+field.Name, value)
			}
		case v.Kind() == reflect.Slice:
			for i := range v.Len() {
				walk(fmt.Sprintf("%s[%d]", name, i), v.Index(i))
			}
		case !v.IsZero():
			fmt.Fprintf(&out, "%s %#v\n", name, v)
		}
	}
	walk("", reflect.ValueOf(x))
	return out.String()
}

func describeWork(w *Work) string {
	return describe(&struct {
		state
		dir     string
		base    draft.Draft
		savedAt time.Time
	}{w.state, w.Dir, w.base, w.savedAt})
}

// fill sets every exported field, so that one which is added later is tested too.
func fill(v reflect.Value, text func() string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[author.Choice]() {
			v.SetString(string(author.No))
		} else {
			v.SetString(text())
		}
	case reflect.Bool:
		v.SetBool(len(text())%2 == 1)
	case reflect.Int:
		v.SetInt(int64(len(text())))
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(v.Elem(), text)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(v.Index(0), text)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				fill(value, text)
			}
		}
	}
}

func TestResumeGivesBackEveryField(t *testing.T) {
	w := newWorld(t)
	w.ok(flag.Set("rapid.checks", "15")) // each one waits for the disk
	rapid.Check(t, func(t *rapid.T) {
		text := func() string { return rapid.StringN(0, 8, -1).Draw(t, "text") }
		some := func() draft.Draft {
			data := rapid.SampledFrom([]string{"", "a\r\n\tb", "\xff\x00", "\ufeff中文"}).Draw(t, "data")
			return draft.New(draft.NewFile("SKILL.md", data), draft.File{Path: "link\xe9", Kind: draft.Link, Target: data})
		}
		work := w.env().NewWork()
		fill(reflect.ValueOf(&work.state).Elem(), text)
		work.Dir, work.base, work.savedAt = text(), some(), time.Now()
		work.Unfinished.previous, work.Unfinished.arrived = some(), some()
		for range rapid.IntRange(0, 6).Draw(t, "steps") {
			v := Version{Label: text(), Origin: rapid.SampledFrom([]Origin{ByHand, Drafted, Revised, FromDisk}).Draw(t, "origin"), Draft: some()}
			fill(reflect.ValueOf(&v.Problems).Elem(), text)
			work.push(v)
			work.GoTo(rapid.IntRange(0, work.history.At).Draw(t, "at"))
		}
		work.Touch()
		resumed := w.restart(work)
		if got, want := describeWork(resumed), describeWork(work); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
		w.ok(resumed.Close())
	})
}

// The fixture is a state folder as the first release wrote it. It must never be written again.
func TestVersion1AlwaysOpens(t *testing.T) {
	w := newWorld(t)
	w.ok(os.CopyFS(filepath.Join(w.env().Places.StateDir, "work"), os.DirFS("testdata/v1/work")))
	work := must(w.env().Resume(must(w.env().Resumable())[0].ID))
	got := "\n" + describeWork(work)
	for line := range strings.Lines(read("testdata/v1/holds.txt")) {
		w.holds(got, "\n"+line, true)
	}
	w.ok(work.Close())
}

func TestALaterOrDamagedDraftIsRefusedAndLeftAlone(t *testing.T) {
	for meta, want := range map[string]string{
		`{"request": {"include": {"scripts": "some"}}, "history": 7, "version": 2}`: "later release",
		`{"version": 1, "history": {"versions": [{}, {}]}}`:                         "damaged",
		`{"version": 1, "history": {"at": 3}}`:                                      "damaged",
		`{"request": {"idea": "no version"}}`:                                       "damaged",
	} {
		w := newWorld(t)
		env := w.env()
		w.ok(env.Store.PutWork("a", fsio.Work{Meta: []byte(meta), Drafts: []draft.Draft{{}}}))
		dir := filepath.Join(env.Places.StateDir, "work", "a")
		before := contents(dir)
		_, err := env.Resume("a")
		w.holds(err.Error(), want, true)
		w.same("untouched", maps.Equal(contents(dir), before), true)
		w.same("can be discarded", env.Discard("a") == nil, want == "damaged")
	}
}

func TestWorkBelongsToOneProgram(t *testing.T) {
	w := newWorld(t)
	work, other := w.work(), w.env()
	work.Touch()
	w.ok(work.Keep().Write())
	w.same("busy", errors.Is(other.Discard(work.id), fsio.ErrWorkBusy), true)
	second := must(other.Resume(work.id))
	w.same("the copy's idea", second.Request.Idea, work.Request.Idea)
	second.Request.Idea = "changed in the copy"
	w.ok(second.Close())
	w.ok(work.Close())
	w.same("the original", must(other.Resume(work.id)).Request.Idea, work.Request.Idea)
	w.same("the copy", must(other.Resume(second.id)).Request.Idea, "changed in the copy")
}

func TestReadOnlyLeavesAnEditorsTextForLater(t *testing.T) {
	w := newWorld(t)
	work := w.work()
	w.ok(os.WriteFile(must(work.HandOut("")), []byte("written outside"), 0o600))
	w.ok(work.Close())
	for _, readOnly := range []bool{true, false} {
		env := w.env()
		env.ReadOnly = readOnly
		again := must(env.Resume(work.id))
		w.ok(again.TakeBack())
		w.same("the idea", again.Request.Idea, "written outside")
	}
}

func TestALateSnapshotIsNotWritten(t *testing.T) {
	w := newWorld(t)
	work := w.work()
	work.UseTemplate()
	early := work.Keep()
	work.Edit("typing", work.Draft().WithBody(steps))
	w.ok(work.Close())
	w.ok(early.Write())
	w.same("the body", w.restart(work).Draft().Body(), steps)

	work = w.work()
	work.UseTemplate()
	early = work.Keep()
	must(save(work))
	w.ok(work.Close())
	w.ok(early.Write())
	w.same("a saved skill has no draft", errors.Is(second(w.env().Store.GetWork(work.id)), os.ErrNotExist), true)
}

func second[T any](_ T, err error) error { return err }

func TestASaveThatEndsAfterClosingRemovesTheDraft(t *testing.T) {
	w := newWorld(t)
	work := w.work()
	work.UseTemplate()
	s := work.PrepareSave()
	w.ok(work.Close())
	work.Saved(s, must(s.Run()))
	w.ok(work.Close())
	w.same("kept drafts", len(must(w.env().Resumable())), 0)
}

func TestAFailingStateFolderLosesNothing(t *testing.T) {
	w := newWorld(t, pt.Say(reply("notes", steps+"\x1b[2J\n")))
	work := w.drafted()
	state, temporary := work.env.Places.StateDir, t.TempDir()
	w.write(state, "a file, not a folder")
	setTemp := func(dir string) { t.Setenv("TMPDIR", dir); t.Setenv("TMP", dir) }

	setTemp(temporary)
	var out strings.Builder
	path := regexp.MustCompile(`it is in (.*\.txt)`).FindStringSubmatch(work.PutAway(&out).Error())[1]
	w.holds(read(path), work.Draft().Doc().Text, true)
	w.holds(read(path), work.Request.Idea, true)

	setTemp(state)
	w.holds(work.PutAway(&out).Error(), "printed above", true)
	w.holds(out.String(), steps, true)
	w.holds(out.String(), "\x1b", false)

	w.ok(os.Remove(state))
	w.same("kept once the folder is back", w.restart(work).Draft().Equal(work.Draft()), true)
}

func TestTextInTheUsersEditorSurvivesAHangUp(t *testing.T) {
	w := newWorld(t)
	work := w.edit(w.install(w.home, "notes", steps))
	path := must(work.HandOut("SKILL.md"))
	w.write(path, skillText("notes", "From outside.\r\n"))
	work = w.restart(work)
	w.ok(work.TakeBack())
	w.same("the body", w.restart(work).Draft().Body(), "From outside.\r\n")
	w.same("the copy is gone", os.IsNotExist(second(os.Stat(path))), true)
}

func TestTheIdeaComesBackAsText(t *testing.T) {
	w := newWorld(t)
	work := w.work()
	w.write(must(work.HandOut("")), "\ufeffcafé")
	w.ok(work.TakeBack())
	w.same("the idea", work.Request.Idea, "café")

	latin := must(work.HandOut(""))
	w.write(latin, "th\xe9")
	w.holds(work.TakeBack().Error(), latin, true)
	must(work.HandOut(""))
	w.same("the text that wasn't taken", read(latin), "th\xe9")
}

func TestAFileThatWasNotReadIsNotHandedOut(t *testing.T) {
	w := newWorld(t)
	work := w.work()
	work.Adopt(draft.New(draft.File{Path: "assets/large.csv", Kind: draft.Unread, Size: 1 << 30}))
	for _, file := range []string{"assets/large.csv", "assets/none.csv"} {
		w.holds(second(work.HandOut(file)).Error(), file, true)
	}
}
