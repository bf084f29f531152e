package lsp

import (
	"cmp"
	"context"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// pollInterval is how often the disk is looked at. Several editors do not watch
// files, and none watches those outside its folders.
const pollInterval = 2 * time.Second

// abilities are what the client can do beyond the least that the protocol asks.
type abilities struct {
	snippets, symbolTree, versionedEdits, watching, hintRefresh bool
}

// orZero follows a pointer that may be nil.
func orZero[T any](p *T) *T { return cmp.Or(p, new(T)) }

func abilitiesOf(c protocol.ClientCapabilities) *abilities {
	text, space := orZero(c.TextDocument), orZero(c.Workspace)
	return &abilities{
		snippets:       *orZero(orZero(orZero(text.Completion).CompletionItem).SnippetSupport),
		symbolTree:     *orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		versionedEdits: *orZero(orZero(space.WorkspaceEdit).DocumentChanges),
		watching:       *orZero(orZero(space.DidChangeWatchedFiles).DynamicRegistration),
		hintRefresh:    *orZero(orZero(space.InlayHint).RefreshSupport),
	}
}

func (s *server) initialize(_ context.Context, p *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if s.client != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	}
	s.client = abilitiesOf(p.Capabilities)
	folders, _ := p.WorkspaceFolders.Get()
	if root := p.RootURI; len(folders) == 0 && root != nil { //nolint:staticcheck // older clients send only this
		folders = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.workspace.ChangeFolders(folderNames(folders), nil)
	yes := protocol.Boolean(true)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "hotc", Version: protocol.NewOptional(s.version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
			},
			CompletionProvider:   &protocol.CompletionOptions{TriggerCharacters: []string{" ", "[", "{", ":", "/", "."}},
			RenameProvider:       &protocol.RenameOptions{PrepareProvider: new(true)},
			DocumentLinkProvider: &protocol.DocumentLinkOptions{},
			HoverProvider:        yes, DefinitionProvider: yes, ReferencesProvider: yes, CodeActionProvider: yes,
			DocumentSymbolProvider: yes, WorkspaceSymbolProvider: yes, InlayHintProvider: yes,
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
			},
		},
	}, nil
}

func folderNames(folders []protocol.WorkspaceFolder) (names []string) {
	for _, folder := range folders {
		if name := nameOf(folder.URI); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (s *server) didChangeFolders(p *protocol.DidChangeWorkspaceFoldersParams) {
	s.workspace.ChangeFolders(folderNames(p.Event.Added), folderNames(p.Event.Removed))
}

func (s *server) initialized(*none) {
	go s.poll()
	go s.talk()
}

func (s *server) poll() {
	for tick := time.Tick(pollInterval); ; {
		select {
		case <-s.lifetime.Done():
			return
		case <-tick:
			s.workspace.Refresh()
		}
	}
}

// talk makes the server's own requests, which must not hold up the reading of
// messages. A client that refuses one loses only promptness.
func (s *server) talk() {
	if s.client.watching {
		_, _ = s.conn.Call(s.lifetime, "client/registerCapability", &protocol.RegistrationParams{Registrations: []protocol.Registration{{
			ID: "files", Method: "workspace/didChangeWatchedFiles",
			RegisterOptions: protocol.LSPAny(`{"watchers": [{"globPattern": "**/*.{yaml,yml,json,template,hot,heat,env}"}]}`),
		}}}, nil)
	}
	for s.client.hintRefresh {
		select {
		case <-s.lifetime.Done():
			return
		case <-s.settled: // a hint in one file can follow from another
			_, _ = s.conn.Call(s.lifetime, "workspace/inlayHint/refresh", nil, nil)
		}
	}
}

func (s *server) settle() {
	select {
	case s.settled <- struct{}{}:
	default:
	}
}

func (s *server) shutdown(context.Context, *none) (*none, error) {
	s.isShutDown = true
	return nil, nil
}

func (s *server) exit(*none) {
	select {
	case s.exited <- s.isShutDown:
	default:
	}
}
