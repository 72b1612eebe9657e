package source

import (
	"errors"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
)

// Remote is the location of a repository, with its credentials kept apart.
type Remote struct {
	// URL has no credentials. A local path is absolute.
	URL string
	// credentials is the user information of an HTTP URL, and origin that URL's scheme and host.
	credentials *url.Userinfo
	origin      string
}

var remoteSchemes = []string{"https", "http", "ssh", "git", "file"}

// ParseRemote parses a git URL or a local path. Its errors never quote location, which may contain a password.
func ParseRemote(location string) (Remote, error) {
	errMalformed := errors.New("the URL must be a path, USER@HOST:PATH, or an https, http, ssh, git or file URL without a query, " +
		"with special characters percent-encoded")
	firstSegment, _, _ := strings.Cut(location, "/")
	switch {
	case location == "", strings.HasPrefix(location, "-"), strings.ContainsFunc(location, unicode.IsControl):
		return Remote{}, errMalformed
	case strings.Contains(location, "://"):
	case strings.LastIndex(firstSegment, ":") > 0 && filepath.VolumeName(location) == "": // git's short form of an SSH URL, [USER@]HOST:PATH
		if _, repositoryPath, _ := strings.Cut(location, ":"); strings.Contains(repositoryPath, "@") || strings.HasPrefix(repositoryPath, ":") {
			return Remote{}, errMalformed // USER:PASSWORD@HOST without a scheme, or a remote helper
		}
		return Remote{URL: location}, nil
	default:
		absolutePath, err := filepath.Abs(location)
		return Remote{URL: absolutePath}, err
	}
	parsed, err := url.Parse(location)
	if err != nil || !slices.Contains(remoteSchemes, parsed.Scheme) || parsed.Opaque != "" || strings.ContainsAny(location, "?#") {
		return Remote{}, errMalformed
	}
	// After an unescaped "/" in a password, the rest of the password is parsed as the path.
	if parsed.Scheme != "file" && strings.Contains(parsed.EscapedPath(), "@") {
		return Remote{}, errMalformed
	}
	password, hasPassword := parsed.User.Password()
	if !strings.HasPrefix(parsed.Scheme, "http") {
		if hasPassword {
			return Remote{}, errors.New("only an https or http URL can contain a password")
		}
		return Remote{URL: location}, nil
	}
	if strings.ContainsFunc(parsed.User.Username()+password, unicode.IsControl) {
		return Remote{}, errors.New("the user or password in the URL contains a control character, such as a trailing newline")
	}
	remote := Remote{credentials: parsed.User, origin: parsed.Scheme + "://" + parsed.Host}
	parsed.User = nil
	remote.URL = parsed.String()
	return remote, nil
}

// GetName returns the last element of the URL, without ".git" or ".bundle".
func (r Remote) GetName() string {
	location := strings.TrimSuffix(strings.TrimRight(filepath.ToSlash(r.URL), "/"), ".git")
	return strings.TrimSuffix(path.Base(strings.ReplaceAll(location, ":", "/")), ".bundle")
}

// credentialHelper reads the credentials from the environment, because other users can read a process's arguments.
const credentialHelper = `!f() { printf 'username=%s\npassword=%s\n' "$RIPPLE_GIT_USERNAME" "$RIPPLE_GIT_PASSWORD"; }; f`

// buildCredentialSettings returns git's options and environment variables that give the credentials to the URL's
// host alone. They disable the configured helpers, which would save the credentials.
func (r Remote) buildCredentialSettings() (options, environment []string) {
	if r.credentials == nil {
		return nil, nil
	}
	password, _ := r.credentials.Password()
	return []string{"-c", "credential.helper=", "-c", "credential." + r.origin + ".helper=" + credentialHelper},
		[]string{"RIPPLE_GIT_USERNAME=" + r.credentials.Username(), "RIPPLE_GIT_PASSWORD=" + password}
}

// redactSecret removes the password, or a token in place of the user, from a message that a server may have written.
func (r Remote) redactSecret(message string) string {
	secret, _ := r.credentials.Password()
	if secret == "" {
		secret = r.credentials.Username()
	}
	if secret == "" {
		return message
	}
	return strings.ReplaceAll(message, secret, "***")
}
