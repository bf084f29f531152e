package barbican

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/hotc-project/hotc/internal/fields"
	types "github.com/hotc-project/hotc/internal/types/barbican"
	"github.com/hotc-project/hotc/ir"
	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/services/mark"
	"github.com/hotc-project/hotc/runtime/provider"
)

// refsIn returns the URLs of a container's secrets, by name.
func refsIn(container ir.Value) ir.Value {
	refs := ir.Map()
	for _, secret := range container.Get("secret_refs").Items() {
		refs = refs.With(strings.ToLower(secret.Get("name").Text()), secret.Get("secret_ref"))
	}
	return refs
}

// attributes returns those that cost no further request, and are no secret.
func (e entity) attributes(object ir.Value) ir.Value {
	switch e.noun {
	case orderNoun:
		return fields.Pick(object, "status", "order_ref", "secret_ref", "container_ref").Value()
	case containerNoun:
		return fields.Pick(object, "status", "container_ref").Value().With("secret_refs", refsIn(object))
	}
	return fields.Pick(object, "status").Value()
}

func (e entity) Fetch(ctx context.Context, r *provider.Resource, attribute string) (ir.Value, error) {
	object, err := mark.Current(ctx, e, r)
	switch pair := object.Get("container_ref").Text(); {
	case err != nil:
		return ir.Null(), err
	case attribute == "show":
		return e.columns(object), nil
	case attribute == "consumers":
		return ir.List(consumersOf(object)...), nil
	case e.noun == secretNoun:
		text, err := e.text(ctx, object)
		return text.Secret(), err
	case pair == "":
		return ir.Null(), nil
	default: // one of the secrets that an order has generated
		container, err := e.api().Get(ctx, pathOf(containerNoun, pair))
		ref := refsIn(container).Get(attribute).Text()
		if err != nil || ref == "" {
			return ir.Null(), err
		}
		if object, err = e.api().Get(ctx, pathOf(secretNoun, ref)); err != nil {
			return ir.Null(), err
		}
		text, err := e.text(ctx, object)
		return text.SecretIf(attribute == "private_key"), err
	}
}

// payload decrypts a secret. It gives nil for one that has none yet.
func (e entity) payload(ctx context.Context, secret ir.Value) ([]byte, error) {
	kind := secret.Get("content_types", "default").Text()
	if kind == "" {
		return nil, nil
	}
	reply, err := e.api().Do(ctx, cloud.Request{
		Method: http.MethodGet, Path: pathOf(secretNoun, secret.Get("secret_ref").Text(), "payload"), Header: map[string]string{"Accept": kind}, Raw: true,
	})
	return reply.Data, err
}

func (e entity) text(ctx context.Context, secret ir.Value) (ir.Value, error) {
	switch data, err := e.payload(ctx, secret); {
	case err != nil || data == nil:
		return ir.Null(), err
	case !utf8.Valid(data):
		return ir.Null(), errors.New("the payload is not text, so no attribute can hold it")
	default:
		return ir.String(string(data)), nil
	}
}

// holds reports whether a secret has the payload that some properties give it.
func (e entity) holds(ctx context.Context, secret, properties ir.Value) (bool, error) {
	data, err := e.payload(ctx, secret)
	return strings.TrimSpace(string(data)) == strings.TrimSpace(types.Stored(properties)), err
}

// columns is what Heat gives for show: the table that Barbican's client prints.
func (e entity) columns(object ir.Value) ir.Value {
	inUTC := func(key string) ir.Value {
		if !object.Get(key).Truthy() {
			return ir.Null()
		}
		return ir.String(object.Get(key).Text() + "+00:00")
	}
	table := fields.Map{"Created": inUTC("created"), "Status": object.Get("status")}
	add := func(from ir.Value, keys map[string]string) {
		for title, key := range keys {
			table[title] = from.Get(key)
		}
	}
	switch e.noun {
	case secretNoun:
		table["Expiration"] = inUTC("expiration")
		add(object, map[string]string{
			"Secret href": "secret_ref", "Name": "name", "Content types": "content_types", "Algorithm": "algorithm",
			"Bit length": "bit_length", "Secret type": "secret_type", "Mode": "mode",
		})
	case orderNoun:
		add(object, map[string]string{"Order href": "order_ref", "Error code": "error_status_code", "Error message": "error_reason"})
		kind := cmp.Or(object.Get("type").Text(), "key")
		table["Type"] = ir.String(strings.ToUpper(kind[:1]) + kind[1:])
		table["Container href"], table["Secret href"] = object.Get("container_ref"), ir.String("N/A")
		if kind == "key" {
			table["Container href"], table["Secret href"] = ir.String("N/A"), object.Get("secret_ref")
		}
	default:
		add(object, map[string]string{"Container href": "container_ref", "Name": "name", "Type": "type"})
		var secrets, consumers []string
		for _, ref := range refsIn(object).Entries() {
			secrets = append(secrets, strings.TrimPrefix(ref.Key+"=", "=")+ref.Value.Text())
		}
		for _, consumer := range consumersOf(object) {
			consumers = append(consumers, consumer.PythonText())
		}
		table["Consumers"] = lines(consumers)
		switch e.variety {
		case "generic":
			table["Secrets"] = lines(secrets)
		case "rsa":
			add(refsIn(object), map[string]string{"Public Key": "public_key", "Private Key": "private_key", "PK Passphrase": "private_key_passphrase"})
		default:
			add(refsIn(object), map[string]string{
				"Certificate": "certificate", "Intermediates": "intermediates", "Private Key": "private_key", "PK Passphrase": "private_key_passphrase",
			})
		}
	}
	return table.Value()
}

func lines(texts []string) ir.Value {
	if len(texts) == 0 {
		return ir.Null()
	}
	return ir.String(strings.Join(texts, "\n"))
}
