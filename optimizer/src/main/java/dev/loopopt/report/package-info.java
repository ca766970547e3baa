/** The report as a self-contained HTML page. */
@NullMarked
package dev.loopopt.report;

import org.jspecify.annotations.NullMarked;
