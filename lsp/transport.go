package lsp

import (
	"context"
	"errors"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

func newConn(in io.Reader, out io.Writer) jsonrpc2.Conn {
	return jsonrpc2.NewConn(lenient{jsonrpc2.NewHeaderStream(duplex{in, out})}, jsonrpc2.WithCodec(codec{}))
}

type duplex struct {
	io.Reader
	io.Writer
}

func (duplex) Close() error { return nil }

// A lenient stream answers a malformed message with an error and reads on, as
// JSON-RPC asks. The library would end the connection.
type lenient struct{ jsonrpc2.Stream }

func (s lenient) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.Stream.Read(ctx)
		fault, isMalformed := errors.AsType[*jsonrpc2.Error](err)
		if !isMalformed {
			return message, size, err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, fault)); err != nil {
			return nil, 0, err
		}
	}
}

// codec is that of the protocol's types, which has to tell their unions apart.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
