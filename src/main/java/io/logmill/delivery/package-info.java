/** Streams and their positions, the sink contract, and the lanes that carry a stream into a sink, with their retries and deadlines. */
@NullMarked
package io.logmill.delivery;

import org.jspecify.annotations.NullMarked;
