package lsp

import (
	"context"
	"strings"
	"sync"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// calls are the requests under way, by their ids.
//
// The library's CancelHandler is not used. It derives a context from the
// transport's, which is pooled: the goroutine that then watches it can meet it
// after it was cleared, and that panic ends the process (jsonrpc2 v1.0.1).
type calls struct{ cancels sync.Map }

type transportKey struct{}

// begin returns the context of a request, and the function that ends it.
func (c *calls) begin(lifetime, transport context.Context, id jsonrpc2.ID) (context.Context, func()) {
	ctx, cancel := context.WithCancel(context.WithValue(lifetime, transportKey{}, transport))
	key := idKey(id)
	c.cancels.Store(key, cancel)
	return ctx, func() {
		c.cancels.Delete(key)
		cancel()
	}
}

func idKey(id jsonrpc2.ID) protocol.ProgressToken {
	if number, isNumber := id.Number(); isNumber {
		return protocol.Integer(number)
	}
	text, _ := id.StringValue()
	return protocol.String(strings.Clone(text))
}

func (c *calls) cancel(p *protocol.CancelParams) {
	if cancel, found := c.cancels.Load(p.ID); found {
		cancel.(context.CancelFunc)()
	}
}

// unblockQueue lets later messages be handled while this request goes on.
func unblockQueue(ctx context.Context) {
	if transport, isCall := ctx.Value(transportKey{}).(context.Context); isCall {
		jsonrpc2.Async(transport)
	}
}
