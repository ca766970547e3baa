/** The life of a site, from cold to a running kernel or retirement. */
@NullMarked
package dev.loopopt.agent.site;

import org.jspecify.annotations.NullMarked;
