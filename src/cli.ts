#!/usr/bin/env node
import { enableCompileCache } from 'node:module';
import { main } from './cli/main.ts';

enableCompileCache();
void main(process.argv.slice(2));
