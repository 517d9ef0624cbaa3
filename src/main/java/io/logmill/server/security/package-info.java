/** Decides who may use which route. Callers need a bearer token, or on loopback must not be a web page of another site. */
@NullMarked
package io.logmill.server.security;

import org.jspecify.annotations.NullMarked;
