//go:build lab

package openstack_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/hotc-project/hotc/runtime/internal/cloud"
	"github.com/hotc-project/hotc/runtime/internal/cloud/cloudtest"
	"github.com/hotc-project/hotc/runtime/internal/labtest"
)

func TestAnApplicationCredentialAndItsToken(t *testing.T) {
	t.Parallel()
	owner, ctx := labtest.NewProject(t).Cloud, t.Context()
	keystone, path := owner.Service(cloud.Identity), cloud.Path("users", owner.UserID, "application_credentials")
	made, err := keystone.Post(ctx, path, cloudtest.JSON(t, `{"application_credential": {"name": "ci"}}`))
	if err != nil {
		t.Fatal(err)
	}
	id, secret := made.Get("application_credential", "id").Text(), made.Get("application_credential", "secret").Text()
	c, err := cloud.Open(ctx, map[string]string{"auth_url": owner.AuthURL, "application_credential_id": id, "application_credential_secret": secret})
	if err != nil {
		t.Fatal(err)
	}

	if !c.Delegated || owner.Delegated {
		t.Errorf("Delegated is %t for it, and %t for a password", c.Delegated, owner.Delegated)
	}

	issued, err := keystone.DoAnonymously(ctx, cloud.Request{Method: http.MethodPost, Path: "/auth/tokens", Body: cloudtest.JSON(t,
		fmt.Sprintf(`{"auth": {"identity": {"methods": ["application_credential"], "application_credential": {"id": %q, "secret": %q}}}}`, id, secret))})
	if err == nil {
		_, err = cloud.Open(ctx, map[string]string{"auth_url": owner.AuthURL, "token": issued.Header.Get("X-Subject-Token"), "project_id": owner.ProjectID})
	}
	if err != nil {
		t.Errorf("its token, with the project named: %v", err)
	}

	if err := keystone.Delete(ctx, path+cloud.Path(id)); err != nil {
		t.Fatal(err)
	}
	if _, err := c.Service(cloud.Network).Show(ctx, "/ports/p", "port"); !strings.Contains(fmt.Sprint(err), "cannot renew the token") {
		t.Errorf("a read after it was deleted: %v", err)
	}
}
