// Package lsp is hotc's language server, for templates, environments and
// hotc.yaml. It checks files with the same code as hotc build.
//
// This package speaks the protocol, with one file for each feature, and alone
// knows of UTF-16. What it knows of Heat is in the packages under internal:
// workspace (buffers and checks), cursor and grammar (what fits at a place), explain
// (hover) and rename. What a name means it asks the binder, in internal/bind/xref.
// Clients are in the folder editors.
package lsp

import (
	"context"
	"io"
	"sync"

	"github.com/hotc-project/hotc/analyzer"
	"github.com/hotc-project/hotc/compiler/project"
)

// Options are what a server needs from the program that runs it.
type Options struct {
	Version string           // of that program, for the editor's log
	Check   analyzer.Options // as for a build
	Project project.Options  // likewise
}

// Serve speaks the Language Server Protocol until the client says exit, its
// input ends, or the context does. It does not wait for a read that is under way.
//
// It is meant to have its process to itself: to answer promptly, it raises a small
// GOMAXPROCS, lets more garbage gather under a memory limit, and collects that when the typing pauses.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return newServer(ctx, in, out, options).serve()
}

func (s *server) serve() error {
	prepareProcess()
	var workers sync.WaitGroup
	defer workers.Wait()
	defer s.stopWork()
	workers.Go(s.workspace.Run)
	for _, job := range []func(){s.poll, s.registerWatcher, s.refreshHints} {
		workers.Go(func() {
			select {
			case <-s.ready:
				job()
			case <-s.work.Done():
			}
		})
	}
	s.conn.Go(s.lifetime, s.handle)
	select {
	case <-s.lifetime.Done():
		return s.lifetime.Err()
	case err := <-s.exited:
		return err
	case <-s.conn.Done():
		if len(s.exited) > 0 { // the input ended right after the exit
			return <-s.exited
		}
		return s.conn.Err()
	}
}
