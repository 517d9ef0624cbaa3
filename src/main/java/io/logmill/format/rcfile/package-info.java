/** Hive's RCFile. */
@NullMarked
package io.logmill.format.rcfile;

import org.jspecify.annotations.NullMarked;
