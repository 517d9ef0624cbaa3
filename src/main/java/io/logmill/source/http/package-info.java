/** Takes batches of records over HTTP. */
@NullMarked
package io.logmill.source.http;

import org.jspecify.annotations.NullMarked;
