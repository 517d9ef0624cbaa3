/** Cuts messages into records, and records into fields. */
@NullMarked
package io.logmill.parse;

import org.jspecify.annotations.NullMarked;
