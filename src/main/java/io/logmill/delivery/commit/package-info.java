/** The manifest protocol that makes a stream's position and its files visible together, or not at all. */
@NullMarked
package io.logmill.delivery.commit;

import org.jspecify.annotations.NullMarked;
