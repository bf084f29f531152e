// Package lsp is hotc's language server, for templates, environments and
// hotc.yaml. It checks files with the same code as hotc build.
//
// This package speaks the protocol, with one file for each feature, and alone
// knows of UTF-16. What it knows of Heat is in the packages under internal:
// workspace (buffers and checks), index (names across files), cursor and grammar
// (what fits at a place), and explain (hover). Clients are in the folder editors.
package lsp

import (
	"context"
	"errors"
	"io"

	"go.lsp.dev/protocol"

	"github.com/hotc-project/hotc/analyzer"
)

// Options are what a server needs from the program that runs it.
type Options struct {
	Version string           // of that program, for the editor's log
	Check   analyzer.Options // as for a build
}

// Serve speaks the Language Server Protocol until the client says exit, its
// input ends, or the context does. It does not wait for a read that is under way.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	return newServer(ctx, in, out, options).serve()
}

func (s *server) serve() error {
	go s.workspace.Run(s.lifetime)
	s.conn.Go(s.lifetime, s.handle)
	select {
	case <-s.lifetime.Done():
		return s.lifetime.Err()
	case <-s.conn.Done():
		return s.conn.Err()
	case orderly := <-s.exited:
		if !orderly {
			return errors.New("the editor said exit without asking for a shutdown")
		}
		return nil
	}
}

type duplex struct {
	io.Reader
	io.Writer
}

func (duplex) Close() error { return nil }

// codec is that of the protocol's types, which has to tell their unions apart.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
