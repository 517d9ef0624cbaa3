/** File formats, one to a package, and what they share: codecs, delimited rows and Hive's paths. */
@NullMarked
package io.logmill.format;

import org.jspecify.annotations.NullMarked;
