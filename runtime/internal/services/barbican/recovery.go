package barbican

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/fields"
	"github.com/hotc-project/hotc/internal/types/trait"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/lookup"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// A request to Barbican has no room for a mark but the name, which is the template's and cannot
// change later. So before a create, the objects that look like the wanted one are noted. What a
// lost request has made is then one that looks like it, is not among those, was made by the same
// user at about that time, and belongs to no other resource. To settle that last point for other
// stacks too, an object gets the mark as soon as it exists: a secret as metadata, a container as a consumer.

// The keys of Data.
const (
	untilKey = "until" // the latest time at which the request can have landed
	userKey  = "user"
)

// markKey is the key of a secret's metadata whose value is the mark, and the name of the consumer
// whose URL it is. Barbican refuses a key with a colon.
const markKey = "hotc"

// timeLayout is Barbican's, in UTC. Such texts sort as their times do.
const timeLayout = "2006-01-02T15:04:05"

// isPlain reports whether a name matches itself in a filter, which Barbican unquotes twice and takes for a pattern.
func isPlain(name string) bool {
	return name == strings.TrimSpace(name) && !strings.ContainsAny(name, `%+\`)
}

// lookalikes returns the objects that show all that the resource asks for.
func (e entity) lookalikes(ctx context.Context, r *provider.Resource) ([]ir.Value, error) {
	name := r.Properties.Get("name").Text()
	all, err := e.list(ctx, name)
	in := trait.Input{Properties: r.Properties, Given: r.Properties.Keys()}
	return fields.Where(all, func(object ir.Value) bool {
		has := cmp.Or(object.Get("name").Text(), object.Get("meta", "name").Text())
		named := has != "" && !strings.HasSuffix(fields.ID(object), has) // older releases name a secret by its id
		return named == (strings.TrimSpace(name) != "") && (e.variety == "" || object.Get("type").Text() == e.variety) &&
			ir.Equal(e.request.Read(in, object), r.Properties)
	}), err
}

func (e entity) Marked(ctx context.Context, r *provider.Resource) (found []ir.Value, _ error) {
	if !mark.Noted(r) {
		return nil, nil
	}
	alike, err := e.lookalikes(ctx, r)
	if err != nil {
		return nil, err
	}
	for _, object := range mark.Newcomers(e.stack, r, alike) {
		if !ir.Equal(object.Get("creator_id"), r.Data.Get(userKey)) || object.Get("created").Text() > r.Data.Get(untilKey).Text() {
			continue
		}
		word, err := e.markOn(ctx, object)
		same := word == "" || word == r.Mark
		if err == nil && same && e.noun == secretNoun {
			same, err = e.holds(ctx, object, r.Properties)
		}
		if err != nil {
			return nil, err
		} else if same {
			found = append(found, object)
		}
	}
	return found, nil
}

// send makes the object, unless an earlier run has, and saves its id. Those that may look alike take turns.
func (e entity) send(ctx context.Context, r *provider.Resource, m fields.Map) error {
	defer e.cloud.Turn(e.noun + " named " + r.Properties.Get("name").Text())()
	_, err := mark.Create(ctx, e, r, func() (ir.Value, error) {
		if err := e.note(ctx, r); err != nil {
			return ir.Null(), err
		}
		reply, err := e.api().Post(ctx, "/"+e.noun+"s", m.Value())
		return e.withID(reply), err
	})
	if err != nil {
		return err
	}
	return r.Save(ctx)
}

// note saves what Marked needs, unless an earlier note covers a request that is sent now.
func (e entity) note(ctx context.Context, r *provider.Resource) error {
	const margin = 10 * time.Minute // for a slow request, and for the clocks
	now, user := time.Now().UTC(), ir.String(e.cloud.UserID)
	if now.Add(margin).Format(timeLayout) < r.Data.Get(untilKey).Text() && ir.Equal(r.Data.Get(userKey), user) {
		return nil
	}
	alike, err := e.lookalikes(ctx, r)
	if err != nil {
		return err
	}
	r.Data = fields.Map{userKey: user, untilKey: ir.String(now.Add(2 * margin).Format(timeLayout))}.Value()
	return mark.Note(ctx, r, alike)
}

// bearer returns the URL of the secret that has an object's mark: itself, or what an order has generated.
func (e entity) bearer(ctx context.Context, object ir.Value) (string, error) {
	if pair := object.Get("container_ref").Text(); e.noun == orderNoun && pair != "" {
		container, err := e.api().Show(ctx, pathOf(containerNoun, pair), "")
		return refsIn(container).Get("private_key").Text(), err
	}
	return object.Get("secret_ref").Text(), nil
}

// markOn returns "" if there is none, or if the cloud's policy hides it.
func (e entity) markOn(ctx context.Context, object ir.Value) (string, error) {
	if e.noun == containerNoun {
		return fields.First(fields.Where(object.Get("consumers").Items(), isMark)).Get("URL").Text(), nil
	}
	secret, err := e.bearer(ctx, object)
	if err != nil || secret == "" {
		return "", lookup.UnlessAnswered(err)
	}
	reply, err := e.api().Get(ctx, pathOf(secretNoun, secret, "metadata"))
	return reply.Get("metadata", markKey).Text(), lookup.UnlessAnswered(err)
}

func (e entity) putMark(ctx context.Context, r *provider.Resource, object ir.Value) error {
	if e.noun == containerNoun {
		consumer := fields.Map{"name": ir.String(markKey), "URL": ir.String(r.Mark)}.Value()
		_, err := e.api().Do(ctx, cloud.Request{Method: http.MethodPost, Path: pathOf(containerNoun, r.ID, "consumers"), Body: consumer, Repeatable: true})
		return cloud.Ignore(err, http.StatusForbidden) // by a policy or a quota
	}
	secret, err := e.bearer(ctx, object)
	if err == nil && secret != "" {
		_, err = e.api().Put(ctx, pathOf(secretNoun, secret, "metadata"), fields.Map{markKey: ir.String(r.Mark)}.In("metadata"))
	}
	return cloud.Ignore(err, http.StatusForbidden)
}

func isMark(consumer ir.Value) bool { return mark.Is(consumer.Get("URL").Text()) }

// consumersOf leaves the mark out, for templates to read.
func consumersOf(container ir.Value) []ir.Value {
	return fields.Where(container.Get("consumers").Items(), func(consumer ir.Value) bool { return !isMark(consumer) })
}
