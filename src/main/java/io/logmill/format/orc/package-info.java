/** ORC. */
@NullMarked
package io.logmill.format.orc;

import org.jspecify.annotations.NullMarked;
