/** What the readers of tables in a job's log share: finding them quickly, cells, and numbers. */
package jcollect.readers.imports.table;
