package fsio

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// Store changes skills on disk and keeps the program's own state. It is safe
// for concurrent use, also by several programs at once.
type Store struct {
	places Places
	// checkpoint is called before each step of a change, so that tests can
	// fail or die there.
	checkpoint func(step string) error
	// plainRenames does without the system's atomic exchange, as on a system that has none.
	plainRenames bool

	workMu sync.Mutex
	works  map[string]*workCache
}

// NewStore returns a store for the given places. It touches nothing yet.
func NewStore(p Places) *Store {
	return &Store{places: p, checkpoint: func(string) error { return nil }, works: map[string]*workCache{}}
}

func (s *Store) statePath(parts ...string) string {
	return filepath.Join(s.places.StateDir, filepath.Join(parts...))
}

// withLock runs do while no other program holds the lock file in dir.
func withLock(dir string, do func() error) error {
	const patience = 30 * time.Second
	if err := os.MkdirAll(dir, ownerDir); err != nil {
		return failed("write to", dir, err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	lock := flock.New(filepath.Join(dir, "lock"))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return refuse("another skills-tui has been saving for %s: let it finish or close it, then try again", patience)
	} else if err != nil {
		return failed("write to", dir, err)
	}
	defer lock.Close()
	return do()
}
