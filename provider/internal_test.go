package provider

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// The clock here is synctest's, so no real time passes.
func TestCommentsKeepASlowStreamAlive(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, dog := watch(t.Context(), time.Minute, "the server")
		defer dog.stop()
		for range 100 {
			time.Sleep(59 * time.Second)
			_, _ = io.ReadAll(dog.reader(strings.NewReader(": keep-alive\n\n")))
		}
		if ctx.Err() != nil {
			t.Fatal("a live stream was ended")
		}
		time.Sleep(61 * time.Second)
		if failure, ok := errors.AsType[*Error](context.Cause(ctx)); !ok || failure.Kind != Idle {
			t.Errorf("after silence: %v", context.Cause(ctx))
		}
	})
}

func TestThinkingSplitsAlikeInAnyChunks(t *testing.T) {
	parts := rapid.SampledFrom([]string{thinkOpen, thinkClose, "<", "</", "<thin", " ", "\n", "a"})
	rapid.Check(t, func(t *rapid.T) {
		whole := strings.Join(rapid.SliceOf(parts).Draw(t, "parts"), "")
		wantReasoning, wantText := "", whole
		if rest, ok := strings.CutPrefix(strings.TrimLeft(whole, blank), thinkOpen); ok {
			wantReasoning, wantText, _ = strings.Cut(rest, thinkClose)
			wantText = strings.TrimLeft(wantText, blank)
		}
		var splitter thinkSplitter
		var reasoning, text string
		add := func(r, x string) { reasoning, text = reasoning+r, text+x }
		for rest := whole; rest != ""; {
			n := rapid.IntRange(1, len(rest)).Draw(t, "chunk")
			add(splitter.write(rest[:n]))
			rest = rest[n:]
		}
		if add(splitter.flush()); reasoning != wantReasoning || text != wantText {
			t.Fatalf("%q gave %q and %q", whole, reasoning, text)
		}
	})
}

func TestPlainOutputIsNeverCutInsideACharacter(t *testing.T) {
	const output = "año, 预算 🙂"
	got := &collector{on: func(e Event) {
		if !utf8.ValidString(e.Text) {
			t.Errorf("a piece is %q", e.Text)
		}
	}}
	if err := readPlain(iotest.OneByteReader(strings.NewReader(output)), got); err != nil || got.text.String() != output {
		t.Errorf("got %q, %v", got.text.String(), err)
	}
}
