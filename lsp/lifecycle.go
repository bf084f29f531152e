package lsp

import (
	"context"
	"errors"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

func (s *server) initialize(_ context.Context, p *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	if s.client != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	}
	s.client = abilitiesOf(p.Capabilities)
	s.workspace.ChangeFolders(folderNames(firstFolders(p)), nil)
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: "hotc", Version: protocol.NewOptional(s.version)}, Capabilities: s.client.offer(),
	}, nil
}

//nolint:staticcheck // older clients send only the deprecated fields
func firstFolders(p *protocol.InitializeParams) []protocol.WorkspaceFolder {
	if folders, _ := p.WorkspaceFolders.Get(); len(folders) > 0 {
		return folders
	}
	if p.RootURI != nil {
		return []protocol.WorkspaceFolder{{URI: *p.RootURI}}
	}
	if root, _ := p.RootPath.Get(); isOnDisk(root) {
		return []protocol.WorkspaceFolder{{URI: uri.File(root)}}
	}
	return nil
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

func (s *server) initialized(*none) { s.started.Do(func() { close(s.ready) }) }

// shutdown ends all work, so that nothing is published or asked after its answer.
func (s *server) shutdown(context.Context, *none) (*none, error) {
	s.isShutDown = true
	s.stopWork()
	return nil, nil
}

func (s *server) exit(*none) {
	var err error
	if !s.isShutDown {
		err = errors.New("the editor said exit without asking for a shutdown")
	}
	select {
	case s.exited <- err:
	default:
	}
}
