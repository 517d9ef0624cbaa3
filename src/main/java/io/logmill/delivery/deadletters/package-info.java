/** Lists, replays and expires the dead letters that sinks have committed. */
@NullMarked
package io.logmill.delivery.deadletters;

import org.jspecify.annotations.NullMarked;
