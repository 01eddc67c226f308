package tui

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"

	tea "charm.land/bubbletea/v2"
	"golang.org/x/term"

	"skills-tui/workflow"
)

// Start says what to open on.
type Start struct {
	Work    *workflow.Work
	Library bool
}

// Run shows the screens until the user quits or ctx ends. However that comes
// about, a panic included, the work is stored before it returns.
func Run(ctx context.Context, env *workflow.Env, start Start, farewell io.Writer) error {
	jobs, stop := context.WithCancel(ctx)
	defer stop()
	u := newUI(jobs, env, start)
	// Bubble Tea reports the size only after the first frame, and the second would wait for a tick.
	u.width, u.height, _ = term.GetSize(int(os.Stdout.Fd()))
	program := tea.NewProgram(u, tea.WithContext(ctx), tea.WithFPS(120), tea.WithoutSignalHandler())
	_, err := program.Run()
	u.commit()
	lost := u.work.PutAway(farewell)
	switch {
	case ctx.Err() != nil:
		return cmp.Or(lost, ctx.Err()) // where the text went matters more than the signal
	case errors.Is(err, tea.ErrProgramPanic):
		err = errors.New("stopped by a fault in skills-tui itself; please report the lines above")
	}
	return errors.Join(err, lost)
}

func newUI(ctx context.Context, env *workflow.Env, start Start) *ui {
	u := &ui{ctx: ctx, env: env}
	u.look.ASCII = wantsASCII(env.Places.Getenv)
	u.readModel()
	cmds := []tea.Cmd{u.begin(start.Work)}
	if start.Work.Dir != "" {
		cmds = append(cmds, u.offerKeptEdit())
	}
	if start.Library {
		cmds = append(cmds, u.openLibrary())
	}
	u.start = tea.Batch(append(cmds, u.survey())...)
	return u
}
