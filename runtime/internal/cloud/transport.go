package cloud

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/hotc-project/hotc/internal/paths"
)

const (
	requestTimeout = 3 * time.Minute
	connectTimeout = 20 * time.Second
	maxRedirects   = 5
)

var errRedirect = errors.New("refused a redirect that leaves the service, loops or turns a change into a read; use the final address as the endpoint")

func (s settings) httpClient() (http.Client, error) {
	config, err := s.tlsConfig()
	if err != nil {
		return http.Client{}, err
	}
	timeout := requestTimeout
	if text := s.first("api_timeout", "timeout"); text != "" {
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil || seconds <= 0 {
			return http.Client{}, fmt.Errorf("api_timeout must be a positive number of seconds, not %q", text)
		}
		timeout = time.Duration(seconds * float64(time.Second))
	}
	return http.Client{
		Timeout:       timeout,
		CheckRedirect: stayOnHost,
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSClientConfig:     config,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			MaxIdleConnsPerHost: 32,
			// Below Apache's five seconds: a create that meets a closing
			// connection has an unknown outcome.
			IdleConnTimeout: 4 * time.Second,
		},
	}, nil
}

// stayOnHost keeps the token from following a redirect to another host, or out of TLS.
// After a 301 or 302 Go would send a GET, and a delete would seem to have succeeded.
func stayOnHost(next *http.Request, earlier []*http.Request) error {
	first := earlier[0].URL
	if next.Method != earlier[0].Method || next.URL.Host != first.Host || first.Scheme == "https" && next.URL.Scheme != "https" || len(earlier) > maxRedirects {
		return errRedirect
	}
	return nil
}

func (s settings) tlsConfig() (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	config.InsecureSkipVerify = s.is("insecure", true) || s.is("verify", false)
	path := s["cacert"]
	if path == "" && !s.is("verify", true) && !s.is("verify", false) {
		path = s["verify"] // as in Python's requests, it may name the file
	}
	if path != "" && !config.InsecureSkipVerify {
		certificates, err := readCertificates(s.file(path))
		if err != nil {
			return nil, fmt.Errorf("cannot read cacert: %w", err)
		}
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(certificates) {
			return nil, fmt.Errorf("cacert %s holds no PEM certificate", path)
		}
	}
	if path := s["cert"]; path != "" {
		// Without "key", the certificate's file holds the key too.
		pair, err := readKeyPair(s.file(path), s.file(s.first("key", "cert")))
		if err != nil {
			return nil, fmt.Errorf("cannot load the client certificate %s: %w", path, err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func readKeyPair(certificateFile, keyFile string) (tls.Certificate, error) {
	certificate, err := paths.Given.ReadFile(certificateFile)
	key, keyErr := paths.Given.ReadFile(keyFile)
	if err := cmp.Or(err, keyErr); err != nil {
		return tls.Certificate{}, err
	}
	return tls.X509KeyPair(certificate, key)
}

// readCertificates reads a file, or all that can be read in a folder such as /etc/ssl/certs.
func readCertificates(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return paths.Given.ReadFile(path)
	}
	entries, err := os.ReadDir(path)
	var all []byte
	for _, entry := range entries {
		file := filepath.Join(path, entry.Name())
		if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
			data, _ := paths.Given.ReadFile(file) // keys for root alone may lie beside them
			all = append(append(all, data...), '\n')
		}
	}
	return all, err
}

// file returns the path that a setting names.
func (s settings) file(path string) string {
	path = s.filled(path)
	if rest, ok := strings.CutPrefix(path, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	return path
}
