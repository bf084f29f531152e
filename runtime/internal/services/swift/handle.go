package swift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/heat"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/builtin"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/objects"
	"github.com/hotc-project/hotc/runtime/internal/software"
	"github.com/hotc-project/hotc/runtime/provider"
)

// handle is a wait condition's handle, of any type: a box that takes signals.
type handle struct {
	builtin.Inert
	cloud *cloud.Cloud
	stack provider.Stack
}

// Handle provides the handles of OS::Heat::WaitCondition, OS::Heat::SwiftSignal
// and AWS::CloudFormation::WaitCondition.
func Handle(c *cloud.Cloud, stack provider.Stack) provider.Provider {
	return handle{cloud: c, stack: stack}
}

// signalName is the object that a handle's URL writes, and the prefix of those that curl_cli does.
const signalName = "signal"

// versionedKey is set in a handle's Data if a second write to its URL keeps the first.
const versionedKey = "versioned"

func (h handle) Create(ctx context.Context, r *provider.Resource) error {
	if _, err := h.cloud.Service(cloud.ObjectStore).Endpoint(); err != nil {
		return fmt.Errorf("signals travel through the object store, and %w", err)
	}
	b, err := openBox(ctx, h.cloud, r)
	if err != nil {
		return err
	}
	versioned, err := software.SetVersioning(ctx, b.api, http.MethodPost, b.name)
	if err != nil {
		return err
	}
	r.ID, r.Data = b.name, r.Data.With(versionedKey, ir.Bool(versioned))
	SetApart(r)
	address := b.url(http.MethodPut, signalName)
	switch r.Type {
	case heat.AWSWaitConditionHandle:
		r.Reference = address
	case heat.SwiftSignalHandle:
		r.Reference, r.Attributes = address, fields.Map{"curl_cli": b.curl(), "endpoint": address, "token": ir.String("")}.Value()
	default:
		r.Attributes = fields.Map{"curl_cli": b.curl(), "signal": ir.String(fields.Wrap("alarm_url", address).PythonJSON()).Secret()}.Value()
	}
	return nil
}

// curl returns the start of a command that sends a signal. Swift can lose one of
// two writes to the same object, so the guest's shell gives each its own name.
// Like Heat's command it has no double quotes, since scripts put it between them.
// The empty data makes the command valid by itself: a PUT needs a length.
func (b box) curl() ir.Value {
	return ir.String(fmt.Sprintf("curl -i --retry 5 -X PUT --data-binary '' %s$(cat /proc/sys/kernel/random/uuid)%s",
		quote(b.address(signalName)), quote("?"+b.query(http.MethodPut, signalName, true)))).Secret()
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", "%27") + "'" }

func (h handle) Delete(ctx context.Context, r *provider.Resource) error {
	if b, exists := boxOf(h.cloud, r); exists {
		// Otherwise each DELETE would bring back the version before.
		_, err := b.api.Do(ctx, cloud.Request{
			Method: http.MethodPost, Path: cloud.Path(b.name), Header: map[string]string{"X-Remove-Versions-Location": b.name}, Repeatable: true,
		})
		if err := cloud.Ignore(err, http.StatusPreconditionFailed, http.StatusBadRequest, http.StatusNotFound); err != nil && !wasNeverOpen(r, err) {
			return err
		}
	}
	return closeBox(ctx, h.cloud, r)
}

func (t transport) Listen(condition, handle *provider.Resource) func(context.Context) ([]software.Signal, error) {
	b, exists := boxOf(t.cloud, handle)
	if !exists {
		return func(context.Context) ([]software.Signal, error) { return nil, errHeatsHandle }
	}
	l := listener{box: b, read: map[string]bool{}, signals: map[string]software.Signal{}}
	if software.Count(condition) == 1 || handle.Data.Get(versionedKey).Bool() {
		return l.poll
	}
	// The plan refuses this, unless it did not know the count or could not ask the store.
	return func(ctx context.Context) ([]software.Signal, error) {
		signals, err := l.poll(ctx)
		if len(signals) < software.Count(condition) && slices.ContainsFunc(signals, func(s software.Signal) bool { return s.Shared || strings.Contains(s.Key, " "+senderPrefix) }) {
			return nil, errOverwritten
		}
		return signals, err
	}
}

const useCurl = "signal with the curl_cli of an OS::Heat::WaitConditionHandle, which gives each signal an object of its own"

var errOverwritten = &provider.Error{
	Err: errors.New("its signals overwrite each other, since they go to one URL and the object store has no versioning"), Help: useCurl,
}

// Sharing says which of the handles' attributes hold the URL of one object.
func Sharing() software.Sharing {
	return software.Sharing{Fix: useCurl, Shares: func(handle *ir.Node, attribute string) bool {
		if handle.Type == heat.WaitConditionHandle {
			return attribute == "signal"
		}
		return attribute == "" || attribute == "endpoint"
	}}
}

// A listener gathers a box's signals, and reads each once.
type listener struct {
	box
	read    map[string]bool            // by the name and date in the listing
	signals map[string]software.Signal // by key, which starts with the time of writing
}

func (l listener) poll(ctx context.Context) ([]software.Signal, error) {
	entries, err := objects.Entries(ctx, l.api, l.name, url.Values{})
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		name := entry.Get("name").Text()
		version := name + " " + entry.Get("last_modified").Text()
		if l.read[version] {
			continue
		}
		reply, found, err := l.get(ctx, name)
		if err != nil {
			return nil, err
		}
		if l.read[version] = found; found {
			// Some versions of curl put & between the command's empty data and the user's.
			key := signalKey(name, cmp.Or(reply.Header.Get("X-Timestamp"), entry.Get("last_modified").Text()))
			l.signals[key] = software.Signal{
				Key: key, Body: strings.TrimSpace(strings.TrimPrefix(string(reply.Data), "&")), Shared: strings.HasSuffix(key, " "+signalName),
			}
		}
	}
	return slices.SortedFunc(maps.Values(l.signals), func(a, b software.Signal) int { return cmp.Compare(a.Key, b.Key) }), nil
}

// signalKey is the same for an object and for the copy that Swift keeps when it
// is overwritten, which is named by three digits, the name, a slash and the time.
func signalKey(name, written string) string {
	const digits = 3
	if original, at, isCopy := strings.Cut(name, "/"); isCopy && len(original) > digits {
		name, written = original[digits:], at
	}
	// Ceph gives a copy's time six decimals, and the header five.
	const decimals = 5
	if point := strings.IndexByte(written, '.'); point >= 0 {
		written = written[:min(len(written), point+1+decimals)]
	}
	return written + " " + name
}
