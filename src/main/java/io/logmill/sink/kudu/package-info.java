/** Kudu tables, through kudu-client. */
@NullMarked
package io.logmill.sink.kudu;

import org.jspecify.annotations.NullMarked;
